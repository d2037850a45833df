import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, vi } from "vitest";
import { readRows } from "../../../mcp/test/support/trail.js";
import { runMain, scratchDirectory, startCli } from "../run-cli.js";

export { calls } from "../../../mcp/test/support/trail.js";

// The default journal and store of each test are its own, and never the user's.
beforeEach(() => {
  vi.stubEnv("XDG_STATE_HOME", scratchDirectory());
  return () => vi.unstubAllEnvs();
});

export const newStore = () => join(scratchDirectory(), "trail");
export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 10 });
export const call = (id, name, more = {}) => ({ jsonrpc: "2.0", id, method: "tools/call", params: { name, ...more } });
export const toLine = (message) => `${JSON.stringify(message)}\n`;

/** The command of a server whose whole program is `script`. */
export const node = (script) => [process.execPath, "-e", script];

/** A server that runs `body` for each line, with `message` and `send` in scope. */
export const onMessage = (body) =>
  node(`
    const send = (message) => process.stdout.write(JSON.stringify(message) + "\\n");
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const message = JSON.parse(line);
      ${body}
    });`);

export const ANSWERS = onMessage("send({ id: message.id, result: {} });");

/** Sends back each byte, so that the test can play the server as well as the client. */
export const MIRROR = node("process.stdin.pipe(process.stdout)");

/** Starts the proxy. What it has printed so far is in `stdout` and `stderr`. */
export function startProxy(flags, command, options = {}) {
  const child = startCli(["proxy", ...flags, "--", ...command], options);
  const chunks = [];
  let stderr = "";
  child.stdout.on("data", (chunk) => chunks.push(chunk));
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  child.stdin.on("error", () => {});
  const closed = once(child, "close").then(([code, signal]) => code ?? signal);
  return {
    child,
    /** Gives the exit status or signal, once no process holds the proxy's pipes. */
    closed,
    get bytes() {
      return Buffer.concat(chunks);
    },
    get stdout() {
      return this.bytes.toString();
    },
    get stderr() {
      return stderr;
    },
    /** Standard error, less what a busy machine may add about a sound store. */
    get stderrButStalls() {
      return stderr.replace(/audit-record: The store has not answered.*\n/g, "");
    },
    send: (...messages) => child.stdin.write(messages.map(toLine).join("")),
    /** Sends a request and waits for a reply with its id. */
    async ask(message) {
      this.send(message);
      await until(() => this.stdout.includes(`"id":${JSON.stringify(message.id)},`));
    },
    end() {
      child.stdin.end();
      return closed;
    },
  };
}

/** The records that a store holds at this moment. */
export const rowsSoFar = (store) => (existsSync(store) ? readRows(store) : []);

/** A store's records, once `verify --strict` has passed them. */
export async function verifiedRows(store) {
  const { status, stdout, stderr } = await runMain(["verify", "--strict", "--json", store]);
  expect(status, stdout + stderr).toBe(0);
  const rows = readRows(store);
  expect(JSON.parse(stdout)).toMatchObject({ records: rows.length, segments: 1 });
  return rows;
}
