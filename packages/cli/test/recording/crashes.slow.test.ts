import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { runMain } from "../run-cli.js";
import {
  describeWithServer,
  eventLines,
  idsOf,
  isGap,
  newDatabase,
  newDirectory,
  numbered,
  purposeOf,
  server,
  startRecord,
  until,
  verifiedRecords,
} from "./support.js";

const LANES = 3;
const ROUNDS = 2;
const KILLS_A_ROUND = 10;

let seed = 3004;
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}

/** Keeps a writer busy with small groups of events until it ends, or its `stop` is called. */
function startBusy(name, args) {
  const writer = startRecord([...args, "--timeout", "300"]);
  let sent = 0;
  let stopped = false;
  async function* events() {
    while (!stopped && writer.child.signalCode === null) {
      yield eventLines(Array.from({ length: 5 }, () => `${name} ${sent++}`));
      await sleep(1);
    }
  }
  Readable.from(events(), { highWaterMark: 1 }).pipe(writer.child.stdin);
  const stop = () => {
    stopped = true;
  };
  return { ...writer, stop, sent: () => sent };
}

async function survivesKills(location, ...flags) {
  const acknowledged = [];
  for (let round = 0; round < ROUNDS; round++) {
    const lanes = numbered(LANES, `round ${round} lane`).map(async (lane) => {
      for (const name of numbered(KILLS_A_ROUND, lane)) {
        const writer = startBusy(name, [location, ...flags]);
        // Most die while they write, and some while they start.
        if (random() < 0.85) await until(() => writer.ids().length > 0);
        else await sleep(random() * 400);
        await sleep(random() * 60);
        writer.child.kill("SIGKILL");
        expect(await writer.ended, writer.output.stderr).toBe("SIGKILL");
        writer.stop();
        acknowledged.push(...writer.ids());
      }
    });
    await Promise.all(lanes);
    expect((await runMain(["record", location], { input: "" })).status).toBe(0);
    const records = await verifiedRecords(location);
    const stored = new Set(idsOf(records));
    expect(acknowledged.filter((id) => !stored.has(id))).toEqual([]);
    const purposes = records.filter((record) => !isGap(record)).map(purposeOf);
    expect(new Set(purposes).size).toBe(purposes.length);
  }
  expect(acknowledged.length).toBeGreaterThan(ROUNDS * KILLS_A_ROUND);
}

test("a directory loses no acknowledged record over 60 kills", async () => {
  await survivesKills(newDirectory(), "--rotate-bytes", "30000");
});

test("record holds its input back, and drops nothing, past the recorder's queue limit", async () => {
  const { child, ended, ids } = startRecord([newDirectory(), "--timeout", "300"]);
  child.stdin.end(eventLines(["p"]).repeat(150_000));
  expect([await ended, ids().length]).toEqual([0, 150_000]);
});

describeWithServer("PostgreSQL", () => {
  test("loses no acknowledged record over 60 kills", async () => {
    await survivesKills(await newDatabase());
  });

  test("loses and repeats nothing when it crashes and restarts under load", async () => {
    const url = await newDatabase();
    // A writer must not inherit this: it would acknowledge what a crash takes back.
    await server.sql(url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET synchronous_commit = off`);
    const names = numbered(4, "writer");
    const writers = names.map((name) => startBusy(name, [url]));
    for (let restart = 0; restart < 3; restart++) {
      const sent = writers.map((writer) => writer.sent());
      await until(() => writers.every((writer, index) => writer.ids().length > sent[index]));
      await server.crash();
      await server.start();
    }
    for (const writer of writers) writer.stop();
    expect(await Promise.all(writers.map(({ ended }) => ended))).toEqual([0, 0, 0, 0]);
    const records = await verifiedRecords(url);
    for (const [index, writer] of writers.entries()) {
      const own = records.filter((record) => purposeOf(record).startsWith(names[index]));
      expect(own.map(purposeOf)).toEqual(numbered(writer.sent(), names[index]));
      expect(idsOf(own)).toEqual(writer.ids());
      expect(writer.output.stderr).toMatch(/The store failed/);
    }
  });
});
