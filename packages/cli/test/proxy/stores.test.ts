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

test("a host that kills the proxy while it waits for a silent store has been told what is lost", async () => {
  const proxy = startProxy(["--store", await brokenDatabase((socket) => socket.resume())], ANSWERS);
  await proxy.ask(call(1, "a"));
  void proxy.end();
  await until(() => proxy.stderr.includes("lost"));
  expect(proxy.stderr).toContain("If the proxy is killed now, unwritten events are lost: 4.");
});

test.each([
  ["hangs up", () => brokenDatabase((socket) => socket.destroy()), /The store failed/],
  ["never answers", () => brokenDatabase((socket) => socket.resume()), /has not answered/],
  ["is of no known kind", () => "mysql://ann:MARKER@127.0.0.1/audit", /expected a path, or a URL/],
])("with a store that %s, calls go through and the loss is reported", async (_, locate, message) => {
  const proxy = startProxy(["--store", await locate()], ANSWERS);
  await proxy.ask(call(1, "a"));
  await until(() => message.test(proxy.stderr));
  await proxy.ask(call(2, "b"));
  expect(await proxy.end()).toBe(0);
  expect(proxy.stderr).toContain("6 events lost");
  expect(proxy.stderr).not.toContain("MARKER");
});
