// A throwaway PostgreSQL server for tests and benchmarks: on loopback, in a temporary directory, as root or not.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const run = promisify(execFile);
const BIN = findPrograms();

/** The superuser's password, which tests look for in whatever is printed. */
export const PASSWORD = "not-for-printing-7c1e";

/** Whether the server's programs are installed. */
export const postgresAvailable = BIN !== undefined;

/**
 * Whether tests that need PostgreSQL are to be skipped, and if so prints why. Under AUDIT_RECORD_REQUIRE_ALL they never are.
 * @returns {boolean}
 */
export function skipWithoutPostgres() {
  if (postgresAvailable || process.env.AUDIT_RECORD_REQUIRE_ALL) return false;
  process.stderr.write("Skipped the PostgreSQL tests: no initdb was found. Install PostgreSQL, or set POSTGRES_BIN.\n");
  return true;
}

/**
 * @typedef {object} PostgresServer
 * @property {number} port
 * @property {(options?: string) => Promise<string>} createDatabase Gives the superuser's URL of a new database.
 * @property {(url: string, sql: string) => Promise<string>} sql Runs SQL through psql, and gives its bare output.
 * @property {(url: string) => Promise<string>} dump
 * @property {() => Promise<void>} crash Stops it with no checkpoint, as a power cut would.
 * @property {() => Promise<void>} start Starts it again, on the same port.
 * @property {() => Promise<void>} remove Stops it, and deletes its files.
 */

/**
 * @param {Record<string, string>} [files] Files to put in the data directory, by name, such as `pg_hba.conf`.
 * @returns {Promise<PostgresServer>}
 */
export async function startPostgres(files = {}) {
  if (BIN === undefined) throw new Error("PostgreSQL is not installed: no initdb was found.");
  const home = mkdtempSync(join(tmpdir(), "audit-record-postgres-"));
  const account = unprivilegedAccount();
  if (account) chownSync(home, account.uid, account.gid);
  const options = { ...account, cwd: home, env: { ...process.env, LC_ALL: "C" } };
  const data = join(home, "data");
  writeFileSync(join(home, "password"), PASSWORD, { mode: 0o644 });
  const setup = ["-D", data, "-U", "postgres", "-A", "scram-sha-256", "--pwfile", "password", "-E", "UTF8"];
  await run(join(BIN, "initdb"), [...setup, "--no-locale", "--no-sync"], options);
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(data, name), text, { mode: 0o600 });
    if (account) chownSync(join(data, name), account.uid, account.gid);
  }

  const port = await freePort();
  const urlOf = (/** @type {string} */ name) => `postgres://postgres:${PASSWORD}@127.0.0.1:${port}/${name}`;
  /** @type {import("node:child_process").ChildProcess} */
  let server;
  let databases = 0;
  const isRunning = () => server.exitCode === null && server.signalCode === null;
  const kill = () => void server.kill("SIGQUIT");

  /** @type {PostgresServer["sql"]} */
  const sql = async (url, text) => {
    const running = run(join(BIN, "psql"), ["-XqAt", "-v", "ON_ERROR_STOP=1", url], { maxBuffer: 2 ** 28 });
    running.child.stdin?.on("error", () => {}).end(text);
    return (await running).stdout.trimEnd();
  };

  const start = async () => {
    const listen = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", ""];
    server = spawn(join(BIN, "postgres"), listen, { ...options, stdio: ["ignore", "ignore", "pipe"] });
    let log = "";
    server.stderr?.on("data", (text) => {
      log = (log + text).slice(-4000);
    });
    while (!/ready to accept (read-only )?connections/.test(log)) {
      if (!isRunning()) throw new Error(`PostgreSQL did not start:\n${log}`);
      await sleep(20);
    }
  };

  const crash = async () => {
    if (isRunning()) await Promise.all([once(server, "exit"), kill()]);
  };

  process.on("exit", kill);
  await start();
  return {
    port,
    sql,
    start,
    crash,
    async createDatabase(options = "") {
      const name = `trail_${++databases}`;
      await sql(urlOf("postgres"), `CREATE DATABASE ${name} ${options}`);
      return urlOf(name);
    },
    dump: async (url) => (await run(join(BIN, "pg_dump"), ["--no-owner", url], { maxBuffer: 2 ** 28 })).stdout,
    async remove() {
      process.off("exit", kill);
      await crash();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

/** @returns {string | undefined} */
function findPrograms() {
  // Debian keeps the server's programs off the PATH.
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  const places = process.env.POSTGRES_BIN
    ? [process.env.POSTGRES_BIN]
    : [...(process.env.PATH ?? "").split(delimiter), ...versions.map((version) => join(debian, version, "bin"))];
  const initdb = places.map((place) => join(place, "initdb")).find((path) => existsSync(path));
  return initdb && dirname(realpathSync(initdb));
}

/**
 * The server refuses to run as root.
 * @returns {{ uid: number, gid: number } | undefined}
 */
function unprivilegedAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (/** @type {string} */ flag) =>
    Number(execFileSync("sh", ["-c", `id ${flag} postgres || id ${flag} nobody`], { stdio: "pipe" }));
  return { uid: idOf("-u"), gid: idOf("-g") };
}

/** @returns {Promise<number>} */
async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}
