import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli, scratchDirectory } from "../run-cli.js";
import {
  ANSWERS,
  call,
  calls,
  newStore,
  node,
  onMessage,
  rowsSoFar,
  startProxy,
  toLine,
  until,
  verifiedRows,
} from "./support.js";

const types = (rows) => rows.map((row) => row.event_type);
const WHOLE_SESSION = ["session_start", "tool_call", "call_result", "session_close"];

/** A proxy with a call that hangs, in a server that runs `setup` first and would live for ever. */
async function startHanging(setup = "") {
  const store = newStore();
  const server = node(`${setup}; setInterval(() => {}, 1000); process.stdin.on("data", () => console.log("busy"));`);
  const proxy = startProxy(["--store", store], server);
  proxy.send(call(1, "hang"));
  await until(() => proxy.stdout === "busy\n");
  return { store, proxy };
}

test("a server that writes 300 KiB to standard error and exits 7 during a call", async () => {
  const store = newStore();
  const server = onMessage(`process.stderr.write("e".repeat(300 * 1024), () => process.exit(7));`);
  const proxy = startProxy(["--store", store], server);
  proxy.send(call(1, "crash"));
  expect(await proxy.closed).toBe(7);
  expect(proxy.stderrButStalls).toBe("e".repeat(300 * 1024));
  const rows = await verifiedRows(store);
  expect([types(rows), calls(rows)]).toEqual([WHOLE_SESSION, ["tool_call crash unanswered"]]);
});

// The server shares the proxy's standard error, so `closed` also shows that it is gone.
test("the end of input reaches the server, which may still answer", async () => {
  const { store, proxy } = await startHanging(`
    process.stdin.on("end", () => process.stdout.write('{"id":1,"result":{}}', () => process.exit(3)))`);
  expect(await proxy.end()).toBe(3);
  const rows = await verifiedRows(store);
  expect([types(rows), calls(rows)]).toEqual([WHOLE_SESSION, ["tool_call hang returned"]]);
});

test.each(["SIGTERM", "SIGINT", "SIGHUP"])("%s ends the server, and then the proxy alike", async (signal) => {
  const { store, proxy } = await startHanging();
  proxy.child.kill(signal);
  expect(await proxy.closed).toBe(signal);
  expect(types(await verifiedRows(store))).toEqual(WHOLE_SESSION);
});

test("a server that handles a signal decides what comes of it", async () => {
  const { store, proxy } = await startHanging(`
    process.on("SIGUSR1", () => console.log("reloaded")).on("SIGTERM", () => process.exit(5))`);
  proxy.child.kill("SIGUSR1");
  await until(() => proxy.stdout.includes("reloaded"));
  proxy.child.kill("SIGTERM");
  expect(await proxy.closed).toBe(5);
  expect(types(await verifiedRows(store))).toEqual(WHOLE_SESSION);
});

test("a killed proxy takes its server along, and leaves the call in an unclosed session", async () => {
  const { store, proxy } = await startHanging();
  await until(() => rowsSoFar(store).length === 2);
  proxy.child.kill("SIGKILL");
  expect(await proxy.closed).toBe("SIGKILL");
  expect(types(rowsSoFar(store))).toEqual(["session_start", "tool_call"]);
});

test("a client that stops reading breaks the server's pipe, as it would without us", async () => {
  const { store, proxy } = await startHanging(`
    process.stdout.on("error", () => process.exit(9));
    process.stdin.on("end", () => setInterval(console.log, 5))`);
  proxy.child.stdout.destroy();
  expect(await proxy.end()).toBe(9);
  expect(types(await verifiedRows(store))).toEqual(WHOLE_SESSION);
});

test("a process that the server leaves behind does not keep the proxy", () => {
  // It holds the server's output for as long as the test's directory is there.
  const script = `(while [ -d "$0" ]; do sleep 0.1; done) 2>/dev/null & echo bye; exit 4`;
  const result = runCli(["proxy", "--store", newStore(), "--", "sh", "-c", script, scratchDirectory()]);
  expect(result).toMatchObject({ status: 4, stdout: "bye\n" });
});

test("input and output may be files", async () => {
  const [store, directory] = [newStore(), scratchDirectory()];
  writeFileSync(join(directory, "in"), toLine(call(1, "a")));
  const files = [openSync(join(directory, "in"), "r"), openSync(join(directory, "out"), "w")];
  const { status } = runCli(["proxy", "--store", store, "--", ...ANSWERS], { stdio: [...files, "pipe"] });
  for (const file of files) closeSync(file);
  expect([status, readFileSync(join(directory, "out"), "utf8")]).toEqual([0, '{"id":1,"result":{}}\n']);
  expect(calls(await verifiedRows(store))).toEqual(["tool_call a returned"]);
});

test("the server gets its arguments, our environment and our directory", () => {
  const server = node(
    "console.log(JSON.stringify([process.argv.slice(1), process.env.KEY, require('fs').existsSync('x')]))",
  );
  const cwd = scratchDirectory();
  writeFileSync(join(cwd, "x"), "");
  const args = ["--store", "a b", "$HOME", "--help", "--", ""];
  const { stdout } = runCli(["proxy", "--store", newStore(), "--", ...server, "--", ...args], {
    cwd,
    env: { ...process.env, KEY: "value" },
  });
  expect(JSON.parse(stdout)).toEqual([args, "value", true]);
});

test.each([
  [["--token=MARKER", "node"], /unknown option '--token'/],
  [["--store", "postgres://ann:MARKER@127.0.0.1/audit", "--", "node"], /--store.*only once/],
  [["--principal", " ", "--", "node"], /--principal.*blank/],
  [[], /missing required argument/],
])("proxy %j is exit 2, and shows no secret", (args, message) => {
  const store = newStore();
  const { status, stdout, stderr } = runCli(["proxy", "--store", store, ...args]);
  expect([status, stdout, existsSync(store)]).toEqual([2, "", false]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain("MARKER");
});
