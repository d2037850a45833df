import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchDirectory } from "../run-cli.js";
import { ANSWERS, call, calls, newStore, startProxy, until, verifiedRows } from "./support.js";

test("proxies with no --store share one chain in the state directory, and say where", async () => {
  const state = scratchDirectory();
  const store = join(state, "audit-record", "trail");
  const names = ["a", "b", "c", "d"];
  const env = { ...process.env, XDG_STATE_HOME: state };
  await Promise.all(
    names.map(async (name) => {
      const proxy = startProxy(["--server", name], ANSWERS, { env });
      for (let id = 0; id < 10; id++) await proxy.ask(call(id, name));
      expect([await proxy.end(), proxy.stderrButStalls]).toEqual([0, `audit-record: recording to ${store}\n`]);
    }),
  );
  const rows = await verifiedRows(store);
  for (const name of names) {
    const own = rows.filter((row) => row.sources_touched === `["${name}"]`);
    expect(calls(own)).toEqual(Array(10).fill(`tool_call ${name} returned`));
    expect(rows.filter((row) => row.session_id === own[0].session_id)).toEqual(own);
  }
});

test.runIf(process.platform === "linux")("the state directory is under the home directory by default", async () => {
  const home = scratchDirectory();
  await startProxy([], ANSWERS, { env: { ...process.env, HOME: home, XDG_STATE_HOME: "relative" }, cwd: home }).end();
  expect(await verifiedRows(join(home, ".local/state/audit-record/trail"))).toHaveLength(2);
});

test("a store that fails at the start is reported at once, and gets every call when it recovers", async () => {
  const store = newStore();
  writeFileSync(store, "in the way");
  const proxy = startProxy(["--store", store], ANSWERS);
  await proxy.ask(call(1, "during"));
  await until(() => proxy.stderr.includes(store));
  rmSync(store);
  await proxy.ask(call(2, "after"));
  expect(await proxy.end()).toBe(0);
  expect(calls(await verifiedRows(store))).toEqual(["tool_call during returned", "tool_call after returned"]);
});

/** The URL of a database that treats each connection so. */
async function brokenDatabase(onConnection) {
  const server = createServer((socket) => onConnection(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `postgres://ann:MARKER@127.0.0.1:${server.address().port}/audit`;
}

test.each([
  ["hangs up", (socket) => socket.destroy(), /The store failed/],
  ["never answers", (socket) => socket.resume(), /has not answered/],
])("with a store that %s, calls go through, and the proxy says what is unwritten", async (_, onConnection, message) => {
  const url = await brokenDatabase(onConnection);
  async function session(flags) {
    const proxy = startProxy(["--store", url, ...flags], ANSWERS);
    await proxy.ask(call(1, "a"));
    await until(() => message.test(proxy.stderr));
    await proxy.ask(call(2, "b"));
    expect(await proxy.end()).toBe(0);
    expect(proxy.stderr).not.toContain("MARKER");
    return proxy.stderr;
  }
  const [journaled, inMemory] = await Promise.all([session([]), session(["--no-journal"])]);
  expect(journaled).toMatch(/journal .* keeps 6 events/);
  expect(journaled).not.toContain("lost");
  expect(inMemory).toContain("6 events lost");
});

test("with --no-journal, a host that kills the proxy while it waits for the store has been told what is lost", async () => {
  const proxy = startProxy(["--store", await brokenDatabase((socket) => socket.resume()), "--no-journal"], ANSWERS);
  await proxy.ask(call(1, "a"));
  void proxy.end();
  await until(() => proxy.stderr.includes("lost"));
  expect(proxy.stderr).toContain("If the proxy is killed now, unwritten events are lost: 4.");
});

test("a store's password in PGPASSWORD gets a warning, unless the store has one of its own", async () => {
  const url = (await brokenDatabase((socket) => socket.destroy())).replace(":MARKER", "");
  async function warns(store, variables) {
    const proxy = startProxy(["--store", store], ["true"], { env: { ...process.env, ...variables } });
    await proxy.end();
    expect(proxy.stderr).not.toContain("MARKER");
    return /PGPASSWORD.*AUDIT_RECORD_PGPASSWORD/.test(proxy.stderr);
  }
  const warned = await Promise.all([
    warns(url, { PGPASSWORD: "MARKER" }),
    warns(url, { PGPASSWORD: "MARKER", AUDIT_RECORD_PGPASSWORD: "MARKER" }),
    warns(newStore(), { PGPASSWORD: "MARKER" }),
  ]);
  expect(warned).toEqual([true, false, false]);
});
