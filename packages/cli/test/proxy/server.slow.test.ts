// How the proxy starts its server, and what it records about the server's end.
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { runCli, scratchDirectory } from "../run-cli.js";
import { simulatedWindows } from "../support/windows.js";
import { ANSWERS, call, calls, newStore, node, startProxy, toLine, until, verifiedRows } from "./support.js";

const ending = async (store) => (await verifiedRows(store)).map((row) => row.output_disposition).at(-1);

function script(text) {
  const directory = scratchDirectory();
  writeFileSync(join(directory, "serve"), text, { mode: 0o755 });
  return directory;
}

test.each([
  ["exit 3", 3, "exit 3"],
  ["ulimit -c 0; kill -SEGV $$", 139, "signal SIGSEGV"],
])("an idle server that runs `%s` has that in its session's close", async (command, status, disposition) => {
  const store = newStore();
  expect(await startProxy(["--store", store], ["sh", "-c", command]).closed).toBe(status);
  expect(await ending(store)).toBe(disposition);
});

test.each([
  [["no-such-server", "--token", "MARKER"], /cannot start no-such-server: no such program/],
  [["no-such-server --token MARKER"], /cannot start no-such-server: .*separate words/],
  [["TOKEN=MARKER", "node"], /cannot start the server/],
  [["/"], /cannot start \/: it is not executable/],
  [[""], /cannot start the server/],
])("the command %j is exit 2, is recorded as not started, and shows no secret", async (command, message) => {
  const store = newStore();
  const { status, stdout, stderr } = runCli(["proxy", "--store", store, "--", ...command]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
  const rows = await verifiedRows(store);
  expect(rows.map((row) => [row.event_type, row.output_disposition])).toEqual([
    ["session_start", null],
    ["session_close", "not started"],
  ]);
  expect(stderr + JSON.stringify(rows)).not.toContain("MARKER");
});

test("a script whose interpreter is missing names the interpreter, when it is found through PATH", () => {
  const PATH = script("#! /no/such/python3 -u MARKER\n") + delimiter + process.env.PATH;
  const { status, stderr } = runCli(["proxy", "--store", newStore(), "--", "serve"], { env: { ...process.env, PATH } });
  expect(status).toBe(2);
  expect(stderr).toContain("interpreter /no/such/python3, which was not found");
});

test("a script saved with CRLF names the interpreter and the line ending", () => {
  const cwd = script("#!/bin/sh\r\ncat\r\n");
  const { status, stderr } = runCli(["proxy", "--store", newStore(), "--", "./serve"], { cwd });
  expect(status).toBe(2);
  expect(stderr).toMatch(/interpreter \/bin\/sh with a carriage return.*LF line endings/);
});

test("on Windows (simulated), a missing command is exit 2 and is recorded as not started", async () => {
  const store = newStore();
  const env = simulatedWindows("exit 1");
  const proxy = startProxy(["--store", store], ["no-such-server"], { env });
  expect(await proxy.closed).toBe(2);
  expect(proxy.stderr).toContain("cannot start no-such-server: no such program");
  expect(await ending(store)).toBe("not started");
  // The shell really is used: one that succeeds makes the command succeed.
  const succeeding = simulatedWindows("exit 0");
  expect(await startProxy(["--store", store], ["no-such-server"], { env: succeeding }).closed).toBe(0);
});

// The launcher exits at once, and its child serves on the same pipes.
const LAUNCHER = node(`
  const [program, ...args] = ${JSON.stringify(ANSWERS)};
  require("node:child_process").spawn(program, args, { stdio: "inherit" }).unref();
  console.error("launcher", process.pid);`);

test("a launcher may exit while its child goes on serving", async () => {
  const store = newStore();
  const proxy = startProxy(["--store", store], LAUNCHER);
  await until(() => /launcher \d+\n/.test(proxy.stderr));
  const pid = Number(/launcher (\d+)/.exec(proxy.stderr)[1]);
  await until(() => !isAlive(pid));
  await proxy.ask(call(1, "a"));
  await proxy.ask(call(2, "b"));
  expect(await proxy.end()).toBe(0);
  expect(calls(await verifiedRows(store))).toEqual(["tool_call a returned", "tool_call b returned"]);
});

test("a launcher's child may answer long after the input has ended", async () => {
  const store = newStore();
  const answer = '{"jsonrpc":"2.0","id":1,"result":{}}';
  const launcher = `exec 3<&0; (read line <&3; sleep 1; echo '${answer}') &`;
  const result = runCli(["proxy", "--store", store, "--", "sh", "-c", launcher], { input: toLine(call(1, "slow")) });
  expect(result).toMatchObject({ status: 0, stdout: `${answer}\n` });
  expect(calls(await verifiedRows(store))).toEqual(["tool_call slow returned"]);
});

test("a server that dies during a call ends the proxy, though its background job holds the output", async () => {
  const store = newStore();
  const server = `(while [ -d "$0" ]; do sleep 0.1; done) 2>/dev/null & read line; exit 0`;
  const proxy = startProxy(["--store", store], ["sh", "-c", server, scratchDirectory()]);
  proxy.send(call(1, "a"));
  expect(await proxy.closed).toBe(0);
  expect(calls(await verifiedRows(store))).toEqual(["tool_call a unanswered"]);
});

test("the server gets none of our own variables", () => {
  const env = { ...process.env, AUDIT_RECORD_PGPASSWORD: "MARKER", AUDIT_RECORD_OTHER: "MARKER", KEPT: "kept" };
  const { stdout, stderr } = runCli(["proxy", "--store", newStore(), "--", "env"], { env });
  expect(stdout).toContain("KEPT=kept");
  expect(stdout + stderr).not.toContain("MARKER");
});

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
