// Turns libpq's TLS parameters into the driver's options. They mean what they mean to psql, with one exception: where
// the server's certificate can be checked in full, the modes below verify-full still check it. See docs/stores.md.
import { existsSync, readFileSync } from "node:fs";
import { BlockList, isIP } from "node:net";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { ConnectionOptions, SecureVersion } from "node:tls";
import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";

// Each parameter that we take out of the URL, with the variable that gives its default.
const VARIABLES = {
  channel_binding: "PGCHANNELBINDING",
  gssencmode: "PGGSSENCMODE",
  require_auth: "PGREQUIREAUTH",
  requirepeer: "PGREQUIREPEER",
  requiressl: "PGREQUIRESSL",
  ssl: undefined,
  ssl_max_protocol_version: "PGSSLMAXPROTOCOLVERSION",
  ssl_min_protocol_version: "PGSSLMINPROTOCOLVERSION",
  sslcert: "PGSSLCERT",
  sslcertmode: "PGSSLCERTMODE",
  sslcrl: "PGSSLCRL",
  sslcrldir: "PGSSLCRLDIR",
  sslkey: "PGSSLKEY",
  sslmode: "PGSSLMODE",
  sslnegotiation: "PGSSLNEGOTIATION",
  sslpassword: undefined,
  sslrootcert: "PGSSLROOTCERT",
  uselibpqcompat: undefined,
};
type Parameter = keyof typeof VARIABLES;

// The values that we can honour. Ignoring any other would drop a check that its user relies on.
const ACCEPTED: Partial<Record<Parameter, string[]>> = {
  sslmode: ["disable", "allow", "prefer", "require", "verify-ca", "verify-full", "no-verify"],
  channel_binding: ["disable", "prefer", "require"],
  sslnegotiation: ["postgres", "direct"],
  gssencmode: ["disable", "prefer"],
  sslcertmode: ["allow"],
  require_auth: [],
  requirepeer: [],
  sslcrldir: [],
};

// The driver's own `ssl` parameter, as an sslmode. Any other value of it asks for the full check.
const SSL_VALUES: Record<string, string> = { 0: "disable", false: "disable", "no-verify": "no-verify" };

/** The names of the URL parameters that {@link planTls} deals with, and that the driver must not see. */
export const TLS_PARAMETERS: readonly string[] = Object.keys(VARIABLES);

/** How to connect. */
export interface TlsPlan {
  /** The driver's `ssl` option for each attempt, in order. The second is tried if the server refuses the first. */
  attempts: (ConnectionOptions | false)[];
  channelBinding: string | undefined;
  sslnegotiation: "postgres" | "direct";
}

/**
 * Refuses TLS parameters that are invalid or that cannot be honoured. It reads no file.
 *
 * @throws `invalid-option`.
 */
export function checkTls(query: URLSearchParams): void {
  const refuse = (message: string): never => {
    throw new AuditRecordError("invalid-option", message);
  };
  for (const [name, accepted] of Object.entries(ACCEPTED)) {
    const value = setting(query, name as Parameter);
    if (value === undefined || accepted.includes(value)) continue;
    const remedy = accepted.length > 0 ? `Use one of ${accepted.join(", ")}.` : "Remove it.";
    refuse(`Cannot honour the PostgreSQL setting ${name}=${quote(value)}. ${remedy}`);
  }
  const mode = modeOf(query);
  if (setting(query, "sslrootcert") === "system" && mode !== "verify-full") {
    refuse(`sslrootcert=system needs sslmode=verify-full, not ${mode}: anyone can get a certificate from those CAs.`);
  }
  if (mode === "disable" && setting(query, "channel_binding") === "require") {
    refuse("channel_binding=require needs TLS, which sslmode=disable turns off.");
  }
}

/** Decides how to connect to a host, and reads the certificate files. The parameters have passed {@link checkTls}. */
export function planTls(query: URLSearchParams, host: string): TlsPlan {
  const channelBinding = setting(query, "channel_binding");
  const mode = modeOf(query);
  // A host that begins with a slash is a Unix socket, which has no TLS.
  if (mode === "disable" || host.startsWith("/")) {
    return { attempts: [false], channelBinding, sslnegotiation: "postgres" };
  }

  const isSystem = setting(query, "sslrootcert") === "system";
  const ca = isSystem ? readIfNamed(process.env.SSL_CERT_FILE) : readSetting(query, "sslrootcert", "root.crt");
  const checksInFull = mode === "verify-full" || keepsFullCheck(query, mode, host);
  const tls: ConnectionOptions = {
    ca,
    cert: readSetting(query, "sslcert", "postgresql.crt"),
    key: readSetting(query, "sslkey", "postgresql.key"),
    crl: readSetting(query, "sslcrl", "root.crl"),
    passphrase: setting(query, "sslpassword"),
    minVersion: setting(query, "ssl_min_protocol_version") as SecureVersion | undefined,
    maxVersion: setting(query, "ssl_max_protocol_version") as SecureVersion | undefined,
    // As in psql, a root certificate makes every mode check the issuer, and only the full check compares the name.
    rejectUnauthorized: checksInFull || mode === "verify-ca" || (ca !== undefined && mode !== "no-verify"),
    ...(checksInFull || ca === undefined ? {} : { checkServerIdentity: () => undefined }),
  };

  const sslnegotiation = setting(query, "sslnegotiation") === "direct" ? "direct" : "postgres";
  const needsTls =
    !["default", "allow", "prefer"].includes(mode) ||
    checksInFull ||
    channelBinding === "require" ||
    sslnegotiation === "direct" ||
    (mode === "prefer" && query.has("uselibpqcompat"));
  if (needsTls) return { attempts: [tls], channelBinding, sslnegotiation };
  return { attempts: mode === "allow" ? [false, tls] : [tls, false], channelBinding, sslnegotiation };
}

// With no mode given anywhere this is "default", which behaves as psql's prefer.
function modeOf(query: URLSearchParams): string {
  const inUrl = lastOf(query, "sslmode");
  if (inUrl !== undefined) return inUrl;
  // A URL that names a certificate file, or the driver's `ssl`, asks for TLS whatever the environment says.
  if (["sslrootcert", "sslcert", "sslkey"].some((name) => lastOf(query, name))) return "verify-full";
  const ssl = lastOf(query, "ssl");
  if (ssl !== undefined) return SSL_VALUES[ssl] ?? "verify-full";
  if (lastOf(query, "sslnegotiation") === "direct") return "verify-full";
  const inEnvironment = setting(query, "sslmode");
  if (inEnvironment !== undefined) return inEnvironment;
  if (setting(query, "sslrootcert") === "system") return "verify-full";
  return setting(query, "requiressl") === "1" || setting(query, "sslnegotiation") === "direct" ? "require" : "default";
}

// Release 0.1 checked the certificate in full under these modes. An impostor looks just like a server with a private
// CA, so the check can be relaxed only for a URL that could never have passed it.
function keepsFullCheck(query: URLSearchParams, mode: string, host: string): boolean {
  const isInUrl = lastOf(query, "sslmode") !== undefined;
  const asksForPsqlMeaning = isInUrl && lastOf(query, "uselibpqcompat") === "true";
  const wasChecked =
    mode === "allow" ? isInUrl : ["prefer", "require", "verify-ca"].includes(mode) && !asksForPsqlMeaning;
  if (!wasChecked) return false;
  return lastOf(query, "sslrootcert") !== undefined || trustsPrivateCas() || !isPrivateHost(host);
}

// Node.js trusts only public CAs, unless it was started or built to trust others.
function trustsPrivateCas(): boolean {
  const { NODE_EXTRA_CA_CERTS, NODE_USE_SYSTEM_CA, NODE_OPTIONS } = process.env;
  const startedWith = [NODE_OPTIONS, ...process.execArgv, JSON.stringify(process.config.target_defaults)].join(" ");
  return Boolean(NODE_EXTRA_CA_CERTS || NODE_USE_SYSTEM_CA) || /use.(?:openssl|system).ca|CERT_STORE/.test(startedWith);
}

// No public CA may issue a certificate for such a host.
function isPrivateHost(host: string): boolean {
  if (isIP(host) === 0) return /^[^.]*$|\.(?:localhost|local|internal)$/i.test(host);
  const reserved = new BlockList();
  for (const subnet of ["127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1/128", "fc00::/7"]) {
    const [address = "", bits] = subnet.split("/");
    reserved.addSubnet(address, Number(bits), familyOf(address));
  }
  return reserved.check(host, familyOf(host));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 6 ? "ipv6" : "ipv4";
}

// Reads the file that a parameter names, or else psql's default file if it exists.
function readSetting(query: URLSearchParams, name: Parameter, defaultName: string): Buffer | undefined {
  const folder =
    process.platform === "win32" ? join(process.env.APPDATA ?? "", "postgresql") : join(homedir(), ".postgresql");
  const byDefault = join(folder, defaultName);
  return readIfNamed(setting(query, name) ?? (isAbsolute(byDefault) && existsSync(byDefault) ? byDefault : undefined));
}

function readIfNamed(path: string | undefined): Buffer | undefined {
  return path ? readFileSync(path) : undefined;
}

function setting(query: URLSearchParams, name: Parameter): string | undefined {
  const variable = VARIABLES[name];
  return lastOf(query, name) ?? ((variable && process.env[variable]) || undefined);
}

// A parameter that is given twice takes its last value, and an empty one counts as not given.
function lastOf(query: URLSearchParams, name: string): string | undefined {
  return query.getAll(name).at(-1) || undefined;
}
