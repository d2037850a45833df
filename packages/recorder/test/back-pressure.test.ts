import { allExtensions } from "@audit-record/extensions";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createRecorder } from "../src/index.js";
import { event, memoryStore, numbered, PATIENTLY, recorderFor, until } from "./support/events.js";
import { journaled, never } from "./support/journal.js";

const turn = () => new Promise(setImmediate);
const recordMany = (recorder, count) => numbered(count).map((purpose) => recorder.record(event(purpose)));

function useFakeClock() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
}

describe("ready", () => {
  test.each([
    ["the queue", (store) => recorderFor(store, { queueLimit: 100 })],
    ["the journal", (store) => journaled(store, { maxBytes: 30_000 })],
  ])("keeps a flood from overflowing %s of a store that works", async (_, make) => {
    const store = memoryStore(turn);
    const recorder = make(store);
    expect(recorder.ready()).toBeUndefined();
    for (let chunk = 0; chunk < 100; chunk++) {
      recordMany(recorder, 20);
      await recorder.ready();
    }
    await recorder.close(PATIENTLY);
    expect([store.lines.length, recorder.errors]).toEqual([2000, []]);
  });

  test("lets go when the store fails, unless nothing may be dropped", async () => {
    let isDown = true;
    const recorder = recorderFor(
      memoryStore(async () => isDown && Promise.reject(new Error("down"))),
      { queueLimit: 100 },
    );
    recordMany(recorder, 50);
    const released = vi.fn();
    const strict = recorder.ready({ dropNothing: true }).then(released);
    await recorder.ready();
    await until(() => recorder.counters.storeFailures > 1);
    expect([recorder.ready(), released.mock.calls]).toEqual([undefined, []]);
    isDown = false;
    await strict;
    expect(recorder.counters.recorded).toBe(50);
  });

  test("lets go when the store stalls", async () => {
    const recorder = recorderFor(memoryStore(never), { queueLimit: 100 });
    useFakeClock();
    recordMany(recorder, 50);
    const held = recorder.ready();
    await turn();
    await vi.advanceTimersByTimeAsync(2000);
    await held;
    expect(recorder.errors.map(({ code }) => code)).toEqual(["store-stalled"]);
  });

  test("holds nobody up while an outage's backlog is written", async () => {
    const steps = [() => Promise.reject(new Error("down")), async () => {}];
    const recorder = recorderFor(
      memoryStore(() => (steps.shift() ?? never)()),
      { queueLimit: 10_000 },
    );
    recordMany(recorder, 6000);
    await until(() => recorder.counters.recorded > 0);
    expect(recorder.counters.pending).toBeGreaterThan(2500);
    expect(recorder.ready()).toBeUndefined();
  });
});

describe("an idle timeout", () => {
  async function closeAfter(append, milliseconds) {
    const errors = [];
    const onError = ({ code }) => errors.push(code);
    const recorder = createRecorder({ store: { ...memoryStore(), append }, extensions: allExtensions, onError });
    useFakeClock();
    recorder.record(event());
    let outcome = "waiting";
    void recorder.close({ idleTimeoutMs: 5000 }).then((drained) => (outcome = drained));
    await turn();
    await vi.advanceTimersByTimeAsync(milliseconds);
    return [outcome, ...errors];
  }

  test.each([
    ["silent", never, 4900, ["waiting", "store-stalled"]],
    ["silent", never, 5100, [false, "store-stalled", "events-lost"]],
    ["failing", () => Promise.reject(new Error("down")), 1100, [false, "store-failed", "events-lost"]],
    [
      "full",
      (batch) => Promise.reject(new Error("full", batch.reportProgress())),
      1100,
      [false, "store-failed", "events-lost"],
    ],
    ["busy", (batch) => new Promise(() => setInterval(() => batch.reportProgress(), 1000)), 60_000, ["waiting"]],
  ])("with a %s store (%#)", async (_, append, milliseconds, expected) => {
    expect(await closeAfter(append, milliseconds)).toEqual(expected);
  });
});

test("with a journal, events gather between appends, unless someone waits for one", async () => {
  const store = memoryStore();
  const recorder = journaled(store);
  useFakeClock();
  recorder.record(event());
  await turn();
  const [, last] = recordMany(recorder, 2);
  await turn();
  expect(store.lines).toHaveLength(1);
  expect(await last.durable()).toBe(true);
});

test("check names an invalid event, and neither counts nor reports it", async () => {
  const store = memoryStore();
  const recorder = recorderFor(store);
  expect([recorder.check(event()), recorder.check(event("p", { outcome: "maybe" }))?.code]).toEqual([
    undefined,
    "invalid-event",
  ]);
  await recorder.close(PATIENTLY);
  expect([store.lines, recorder.errors, recorder.counters.lost]).toEqual([[], [], 0]);
});
