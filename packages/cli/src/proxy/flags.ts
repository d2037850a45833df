import type { Invocation } from "../io.js";

export interface ProxyFlags {
  store?: string;
  chain?: string;
  rotateBytes?: number;
  journal?: string;
  noJournal?: boolean;
  principal?: string;
  purpose?: string;
  clientPurpose?: boolean;
  server?: string;
  evidence?: string;
  capture?: "arguments" | "results" | "both";
  redact?: string[];
  pseudonyms?: boolean;
  evidenceMaxBytes?: number;
  policy?: string;
  gateState?: string;
  url?: string;
  listen?: string;
  headerEnv?: string[];
  bearerEnv?: string;
  allowHost?: string[];
  allowOrigin?: string[];
  jwks?: string;
  issuer?: string;
  audience?: string;
  principalClaim?: string;
}

/** Each flag that means nothing without another, and that other. */
const NEEDS: readonly (readonly [keyof ProxyFlags, keyof ProxyFlags])[] = [
  ["capture", "evidence"],
  ["redact", "evidence"],
  ["pseudonyms", "evidence"],
  ["evidenceMaxBytes", "evidence"],
  ["gateState", "policy"],
  ["listen", "url"],
  ["headerEnv", "url"],
  ["bearerEnv", "url"],
  ["allowHost", "listen"],
  ["allowOrigin", "listen"],
  ["jwks", "listen"],
  ["jwks", "issuer"],
  ["jwks", "audience"],
  ["issuer", "jwks"],
  ["audience", "jwks"],
  ["principalClaim", "jwks"],
];

/** Throws if the flags and the server's command make no sense together. */
export function checkCombination(command: readonly string[], flags: ProxyFlags): void {
  for (const [flag, other] of NEEDS) {
    if (flags[flag] !== undefined && flags[other] === undefined) {
      throw new Error(`${spell(flag)} needs ${spell(other)}.`);
    }
  }
  if (flags.url === undefined && command.length === 0) {
    throw new Error("missing required argument: give the server's command after --, or its --url.");
  }
  if (flags.url !== undefined && command.length > 0) throw new Error("Give the server's command or --url, not both.");
  if (flags.jwks !== undefined && flags.principal !== undefined) {
    throw new Error("--principal cannot be used with --jwks, which takes the principal from each request's token.");
  }
}

/** The names and values of the headers that `--header-env` and `--bearer-env` ask for. */
export function headersFromEnvironment(io: Invocation, { headerEnv = [], bearerEnv }: ProxyFlags): [string, string][] {
  const headers = headerEnv.map((pair): [string, string] => {
    // No message quotes the text after the "=", where a user may have put the secret itself.
    const [, name, variable] = /^([\w-]+)=([A-Za-z_]\w*)$/.exec(pair) ?? [];
    if (name === undefined || variable === undefined) {
      throw new Error("--header-env takes NAME=VARIABLE: a header's name, and the name of an environment variable.");
    }
    return [name, readVariable(io, variable, `--header-env: the variable for the header ${name}`)];
  });
  if (bearerEnv === undefined) return headers;
  return [...headers, ["Authorization", `Bearer ${readVariable(io, bearerEnv, "--bearer-env: the variable")}`]];
}

/** The host and port of `--listen`. An IPv6 address stands between brackets. */
export function parseListenAddress(text: string): { host: string; port: number } {
  const [, ipv6, name, port] = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})$/i.exec(text) ?? [];
  const host = ipv6 ?? name;
  if (host === undefined || Number(port) > 65_535) {
    throw new Error("--listen takes HOST:PORT, such as 127.0.0.1:8080 or [::1]:0.");
  }
  return { host, port: Number(port) };
}

function spell(flag: string): string {
  return `--${flag.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

function readVariable(io: Invocation, variable: string, description: string): string {
  const value = Object.hasOwn(io.env, variable) ? io.env[variable]?.trim() : undefined;
  if (!value) throw new Error(`${description} is not set, or is empty.`);
  return value;
}
