import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { skipWithoutPostgres, startPostgres } from "../../../../scripts/postgres-server.js";
import { runMain } from "../run-cli.js";
import { ANSWERS, call, calls, newStore, node, rowsSoFar, startProxy, until, verifiedRows } from "./support.js";

const SILENT = node("process.stdin.resume()");
const verify = async (store) => JSON.parse((await runMain(["verify", "--strict", "--json", store])).stdout);

async function flood(proxy, count) {
  for (let first = 0; first < count; first += 1000) {
    const batch = Array.from({ length: 1000 }, (_, index) => call(first + index, "a"));
    if (!proxy.send(...batch)) await once(proxy.child.stdin, "drain");
  }
}

test.each([
  ["answered", [], ANSWERS],
  ["answered", ["--no-journal"], ANSWERS],
  ["never answered", ["--no-journal"], SILENT],
])(
  "a flood of 150,000 calls that are %s is all recorded with the flags %j, in a small heap",
  async (_, flags, server) => {
    const store = newStore();
    const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=128" };
    const proxy = startProxy(["--store", store, ...flags], server, { env });
    await until(() => rowsSoFar(store).length > 0);
    await flood(proxy, 150_000);
    expect(await proxy.end()).toBe(0);
    expect(await verify(store), proxy.stderr).toMatchObject({ ok: true, records: 300_002 });
  },
);

test.runIf(process.platform === "linux")("a message of 1 GiB is recorded in a fraction of that", async () => {
  const store = newStore();
  const proxy = startProxy(["--store", store], SILENT);
  const { stdin, pid } = proxy.child;
  stdin.write('{"id":1,"params":{"arguments":{"text":"');
  const block = Buffer.alloc(1024 * 1024, "x");
  for (let count = 0; count < 1024; count++) if (!stdin.write(block)) await once(stdin, "drain");
  stdin.write('"},"name":"a"},"method":"tools/call"}\n');
  await until(() => rowsSoFar(store).length === 2);
  const peakKiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  expect(peakKiB).toBeLessThan(256 * 1024);
  await proxy.end();
  expect(calls(await verifiedRows(store))).toEqual(["tool_call a unanswered"]);
});

test("a store whose files cannot be read holds up neither a flood nor the exit", async () => {
  const store = newStore();
  mkdirSync(store);
  execFileSync("mkfifo", [join(store, "manifest.json")]);
  const proxy = startProxy(["--store", store, "--no-journal"], ANSWERS);
  await flood(proxy, 60_000);
  await proxy.end();
  expect(proxy.stdout.split("\n")).toHaveLength(60_001);
  expect(proxy.stderr).toMatch(/queue is full.*events lost/s);
});

test.skipIf(skipWithoutPostgres())("calls go on while PostgreSQL is down, and all reach it afterwards", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.remove());
  const url = await postgres.createDatabase();
  expect((await runMain(["init", url])).status).toBe(0);
  const stored = async () => Number(await postgres.sql(url, "SELECT count(*) FROM audit_record.records"));
  const proxy = startProxy(["--store", url], ANSWERS);
  await proxy.ask(call(1, "before"));
  await until(async () => (await stored()) === 3);
  await postgres.crash();
  await proxy.ask(call(2, "during"));
  await until(() => proxy.stderr.includes("The store failed"));
  await postgres.start();
  expect(await proxy.end()).toBe(0);
  expect(await verify(url)).toMatchObject({ ok: true, records: 6 });
});
