import { once } from "node:events";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { pathsIn, segmentsIn } from "../../../recorder/test/support/journal.js";
import { call, node, startProxy, toLine } from "../proxy/support.js";
import { runMain, scratchDirectory, startCli } from "../run-cli.js";
import {
  describeWithServer,
  eventLines,
  isGap,
  newDatabase,
  newDirectory,
  numbered,
  purposeOf,
  server,
  until,
  verifiedRecords,
} from "./support.js";

// Three kinds of traffic on two stores make 102 kills.
const KILLS_PER_TRAFFIC = 17;
const DRAINER_KILLS = 8;

/** A server that adds the name of each call to a file before it answers. It shares no code with the proxy. */
const countingServer = (file) =>
  node(`
    const fs = require("node:fs");
    const log = fs.openSync(${JSON.stringify(file)}, "a");
    let rest = "";
    process.stdout.on("error", () => {});
    process.stdin.on("data", (chunk) => {
      const lines = (rest + chunk).split("\\n");
      rest = lines.pop();
      const calls = lines.map((line) => JSON.parse(line));
      fs.writeSync(log, calls.map(({ params }) => params.name + "\\n").join(""));
      process.stdout.write(calls.map(({ id }) => JSON.stringify({ jsonrpc: "2.0", id, result: {} }) + "\\n").join(""));
    });`);

/** Each kind of traffic has more calls for a proxy than it takes before it is killed. */
const TRAFFIC = {
  slow({ child }, next) {
    const timer = setInterval(() => child.stdin.write(next()), 15);
    child.on("exit", () => clearInterval(timer));
  },
  "back-to-back"({ child }, next) {
    child.stdout.on("data", () => child.stdin.write(next()));
    child.stdin.write(next());
  },
  flooding({ child }, next) {
    child.stdin.write(Array.from({ length: 2500 }, next).join(""));
  },
};

function newRun(store) {
  const scratch = scratchDirectory();
  const [journal, served] = [join(scratch, "journal"), join(scratch, "served")];
  const start = () => startProxy(["--store", store, "--journal", journal], countingServer(served));
  const servedNames = () => readFileSync(served, "utf8").split("\n").slice(0, -1);
  return { journal, start, servedNames, drain: ["drain", store, "--journal", journal] };
}

const namesOf = (records, type) =>
  records.filter(({ event_type }) => event_type === type).map(({ tool_name }) => tool_name);

async function killProxies(store) {
  const run = newRun(store);
  // The three kinds run at once, so each proxy also drains, and is killed while it does, beside other writers.
  const lanes = Object.entries(TRAFFIC).map(async ([kind, send]) => {
    for (let round = 0; round < KILLS_PER_TRAFFIC; round++) {
      const proxy = run.start();
      let id = 0;
      send(proxy, () => toLine(call(++id, `${kind} ${round} ${id}`)));
      await Promise.race([once(proxy.child.stdout, "data"), proxy.closed]);
      await delay(kind === "flooding" ? round : (round * 37) % 120);
      proxy.child.kill("SIGKILL");
      expect(await proxy.closed, proxy.stderr).toBe("SIGKILL");
    }
  });
  await Promise.all(lanes);
  expect((await runMain(run.drain)).status).toBe(0);

  const records = await verifiedRecords(store);
  const recorded = namesOf(records, "tool_call");
  const distinct = new Set(recorded);
  const served = run.servedNames();
  expect(served.length).toBeGreaterThanOrEqual(3 * KILLS_PER_TRAFFIC);
  expect(served.filter((name) => !distinct.has(name))).toEqual([]);
  expect(recorded).toHaveLength(distinct.size);
  // A kill can tear a write, but the call that a torn entry was for had not been let through.
  expect(
    records
      .filter(isGap)
      .map(purposeOf)
      .filter((text) => !/^lost=1 .*(torn-tail|journal-damage)$/.test(text)),
  ).toEqual([]);
  expect(pathsIn(run.journal)).toEqual([]);
}

async function killDrainersAfterOutage(store, { takeDown, bringBack }) {
  const run = newRun(store);
  const names = numbered(20_000, "call");
  await takeDown();
  const proxy = run.start();
  proxy.child.stdin.write(names.map((name, id) => toLine(call(id, name))).join(""));
  expect(await proxy.end(), proxy.stderr).toBe(0);
  expect(run.servedNames()).toEqual(names);
  await bringBack();

  for (let round = 0; round < DRAINER_KILLS; round++) {
    const before = segmentsIn(run.journal).join();
    const drainer = startCli(run.drain);
    const ended = once(drainer, "exit");
    // Each drainer gets as far as sealing or removing a segment, and then a little further than the last one did.
    await until(() => segmentsIn(run.journal).join() !== before);
    await delay(3 * round);
    drainer.kill("SIGKILL");
    await ended;
    expect((await runMain(["record", store], { input: eventLines(["another writer"]) })).status).toBe(0);
    if (segmentsIn(run.journal).length === 0) break;
  }
  const last = await Promise.all([runMain(run.drain), runMain(run.drain)]);
  expect(last.map(({ status }) => status)).toEqual([0, 0]);

  const records = (await verifiedRecords(store)).filter(
    (record) => !isGap(record) && purposeOf(record) !== "another writer",
  );
  expect([namesOf(records, "tool_call"), namesOf(records, "call_result")]).toEqual([names, names]);
  expect([records[0].event_type, records.at(-1).event_type]).toEqual(["session_start", "session_close"]);
  expect(pathsIn(run.journal)).toEqual([]);
}

describe("a directory store", () => {
  test("has every call that reached a server, once, however the proxies are killed", () => killProxies(newDirectory()));

  test("has every call of 40 proxies that share it, once they have exited", async () => {
    const store = newDirectory();
    const run = newRun(store);
    const input = (writer) =>
      numbered(1000, writer)
        .map((name, id) => toLine(call(id, name)))
        .join("");
    const proxies = numbered(40, "proxy").map(async (writer) => {
      const proxy = run.start();
      proxy.child.stdin.write(input(writer));
      expect([await proxy.end(), proxy.stderrButStalls]).toEqual([0, ""]);
    });
    await Promise.all(proxies);
    const recorded = namesOf(await verifiedRecords(store), "tool_call");
    expect(recorded).toHaveLength(40_000);
    expect(recorded.sort()).toEqual(run.servedNames().sort());
  });

  test("gets a session that ran wholly in an outage, once, however the drainers are killed", async () => {
    const store = newDirectory();
    await runMain(["init", store]);
    await killDrainersAfterOutage(store, {
      takeDown() {
        renameSync(store, `${store}.away`);
        writeFileSync(store, "");
      },
      bringBack() {
        rmSync(store);
        renameSync(`${store}.away`, store);
      },
    });
  });
});

describeWithServer("a PostgreSQL store", () => {
  test("has every call that reached a server, once, however the proxies are killed", async () => {
    await killProxies(await newDatabase());
  });

  test("gets a session that ran wholly in an outage, once, however the drainers are killed", async () => {
    await killDrainersAfterOutage(await newDatabase(), {
      takeDown: () => server.crash(),
      bringBack: () => server.start(),
    });
  });
});
