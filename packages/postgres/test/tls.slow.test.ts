import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { Connection } from "../src/connection.js";
import { postgresStore } from "../src/index.js";
import { planTls } from "../src/tls.js";
import { checkUrl } from "../src/url.js";
import { changeUrl, describeWithServer, server } from "./database.js";

const folder = mkdtempSync(join(tmpdir(), "audit-record-tls-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => void vi.unstubAllEnvs());

// The server's certificate comes from `ca.crt`, and names 127.0.0.1 but not localhost.
function serverFiles() {
  const issue = (name, more = "") => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name}`;
    const args = `${request} -keyout ${name}.key -out ${name}.crt ${more}`.trim().split(" ");
    execFileSync("openssl", args, { cwd: folder, stdio: "pipe" });
  };
  issue("ca");
  issue("other");
  issue("server", "-CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1");
  return {
    "server.crt": readFileSync(join(folder, "server.crt"), "utf8"),
    "server.key": readFileSync(join(folder, "server.key"), "utf8"),
    "postgresql.auto.conf": "ssl = on\n",
    "pg_hba.conf": `
      hostssl all tls_only all trust
      hostnossl all tls_only all reject
      hostnossl all plain_only all trust
      hostssl all plain_only all reject
      host all cleartext all password
      host all all all scram-sha-256`,
  };
}

/** Connects, and gives "tls", "plain" or the message of the refusal. */
async function outcome(url, query, { env = {}, ...parts } = {}) {
  const withPaths = (text) => text.replace(/\w+\.crt/, (name) => join(folder, name));
  for (const name of ["NODE_EXTRA_CA_CERTS", "NODE_OPTIONS", "SSL_CERT_FILE"]) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME: folder, ...env })) vi.stubEnv(name, withPaths(value));
  const full = changeUrl(url, { ...parts, search: withPaths(query) });
  const connection = new Connection(full);
  try {
    checkUrl(full);
    const [{ ssl }] = await connection.query("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
    return ssl ? "tls" : "plain";
  } catch ({ message }) {
    expect(message).not.toContain("\n");
    return message;
  } finally {
    connection.close();
  }
}

const UNTRUSTED = /certificate.*sslrootcert=FILE/;
const WRONG_NAME = /does not match.*uselibpqcompat/;
const UNBOUND = /channel_binding=require, but/;

describeWithServer(
  "a server with a private CA",
  () => {
    let url = "";
    beforeAll(async () => {
      url = await server.createDatabase();
      const password = new URL(url).password;
      await server.sql(
        url,
        `CREATE USER tls_only; CREATE USER plain_only; CREATE USER cleartext PASSWORD '${password}'`,
      );
    });

    test.each([
      ["", {}, /^tls$/],
      ["", { username: "plain_only" }, /^plain$/],
      ["sslmode=disable", {}, /^plain$/],
      ["sslmode=allow", {}, /^plain$/],
      ["sslmode=allow", { username: "tls_only" }, /^tls$/],
      ["sslmode=prefer", {}, /^tls$/],
      ["sslmode=require", {}, /^tls$/],
      ["sslmode=require", { username: "plain_only" }, /pg_hba/],
      ["sslmode=no-verify", {}, /^tls$/],
      ["sslmode=require&sslrootcert=ca.crt", {}, /^tls$/],
      ["sslmode=require&sslrootcert=other.crt", {}, UNTRUSTED],
      ["sslmode=require", { env: { PGSSLROOTCERT: "other.crt" } }, UNTRUSTED],
      ["sslmode=verify-ca", {}, UNTRUSTED],
      ["sslmode=verify-ca", { hostname: "localhost", env: { PGSSLROOTCERT: "ca.crt" } }, /^tls$/],
      ["sslmode=verify-full", {}, UNTRUSTED],
      ["", { env: { PGSSLMODE: "verify-full" } }, UNTRUSTED],
      ["sslmode=verify-full&sslrootcert=ca.crt", {}, /^tls$/],
      ["sslmode=verify-full&sslrootcert=ca.crt", { hostname: "localhost" }, WRONG_NAME],
      ["sslmode=verify-full&sslrootcert=absent.crt", {}, /ENOENT.*absent\.crt/],
      ["sslrootcert=system", {}, UNTRUSTED],
      ["sslrootcert=system", { env: { SSL_CERT_FILE: "ca.crt" } }, /^tls$/],
      ["channel_binding=require", {}, /^tls$/],
      ["channel_binding=require", { username: "tls_only" }, UNBOUND],
      ["channel_binding=require", { username: "cleartext" }, UNBOUND],
      // These could pass the full check in release 0.1, and so they keep it.
      ["ssl=true", {}, UNTRUSTED],
      ["sslmode=prefer&sslrootcert=other.crt", {}, UNTRUSTED],
      ["sslmode=require", { env: { NODE_EXTRA_CA_CERTS: "other.crt" } }, UNTRUSTED],
      ["sslmode=verify-ca&sslrootcert=ca.crt", { hostname: "localhost" }, WRONG_NAME],
      ["sslmode=verify-ca&sslrootcert=ca.crt&uselibpqcompat=true", { hostname: "localhost" }, /^tls$/],
    ])("?%s with %j gives %s", async (query, options, expected) => {
      expect(await outcome(url, query, options)).toMatch(expected);
    });
  },
  serverFiles,
);

describeWithServer("a server without TLS", () => {
  test("is used only where TLS is optional", async () => {
    const url = await server.createDatabase();
    expect(await outcome(url, "sslmode=prefer")).toBe("plain");
    expect(await outcome(url, "sslmode=require")).toMatch(/does not offer TLS/);
    expect(await outcome(url, "channel_binding=require")).toMatch(/does not offer TLS/);
    expect(await outcome(url, "sslmode=prefer", { password: "wrong" })).toMatch(/password authentication failed/);
  });
});

test.each(["allow", "prefer", "require", "verify-ca"])("sslmode=%s checks a public host in full", (sslmode) => {
  for (const host of ["db.example.org", "192.0.2.1"]) {
    const { attempts } = planTls(new URLSearchParams({ sslmode }), host);
    expect(attempts).toMatchObject([{ rejectUnauthorized: true }]);
    expect(attempts[0]).not.toHaveProperty("checkServerIdentity");
  }
});

test.each([
  ["sslmode=requires", /sslmode="requires". Use one of/],
  ["sslmode=require&sslrootcert=system", /needs sslmode=verify-full/],
  ["sslmode=disable&channel_binding=require", /needs TLS/],
  ["gssencmode=require", /Cannot honour.*gssencmode/],
  ["require_auth=scram-sha-256", /Cannot honour.*require_auth/],
])("?%s is refused without connecting", (query, reason) => {
  expect(() => postgresStore(`postgres://127.0.0.1/audit?${query}`)).toThrow(reason);
});
