import { spawnSync } from "node:child_process";
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createRecorder } from "../src/index.js";
import {
  checkChain,
  event,
  idsOf,
  linesOf,
  memoryStore,
  newDirectory,
  numbered,
  PATIENTLY,
  purposeOf,
  recordAll,
  recorderFor,
  until,
} from "./support/events.js";

const UUID_V7 = /^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;
const withData = (data, type = "caller-governance") => event("", { extensions: { [type]: data } });
const explode = () => {
  throw new Error("boom");
};

async function recorded(events, options) {
  const store = memoryStore();
  const recorder = recorderFor(store, options);
  const receipts = events.map((each) => recorder.record(each));
  expect(await recorder.close(PATIENTLY)).toBe(true);
  return { recorder, receipts, records: checkChain(store.lines) };
}

function captureStandardError() {
  const spy = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map((call) => call[1]);
}

describe("ids and times", () => {
  test("an id is a UUIDv7 that holds the record's time, and ids sort in order", async () => {
    const { records } = await recorded(numbered(500).map((purpose) => event(purpose)));
    for (const { event_id, occurred_at } of records) {
      expect(event_id).toMatch(UUID_V7);
      expect(Number.parseInt(event_id.replace("-", "").slice(0, 12), 16)).toBe(Date.parse(occurred_at));
    }
    expect(idsOf(records).sort()).toEqual(idsOf(records));
  });

  test("an event cannot set its id, its time, a hash or any other field", async () => {
    const own = {
      event_id: "mine",
      occurred_at: "2001-01-01T00:00:00.000Z",
      previous_hash: "a".repeat(64),
      event_hash: "b".repeat(64),
      anchor_witness: "w",
      note: "n",
    };
    const [record] = (await recorded([event("p", own)])).records;
    for (const [name, value] of Object.entries(own)) expect(record[name]).not.toBe(value);
    expect(Object.keys(record)).toHaveLength(9);
  });

  test("a follow-up's id is the earlier id, a dot and a fresh suffix, and stops growing", async () => {
    const recorder = recorderFor(memoryStore());
    const follow = (follows) => recorder.record(event("p", { follows })).eventId;
    const first = follow(null);
    const [second, sibling] = [follow(first), follow(first)];
    expect(second).toMatch(new RegExp(`^${first}\\.[0-9a-f]{16}$`));
    expect(sibling).not.toBe(second);
    expect(follow(second).startsWith(`${second}.`)).toBe(true);
    expect(numbered(100).reduce(follow, first).split(".")).toHaveLength(65);
    expect(recorder.errors).toEqual([]);
  });
});

describe("an invalid event", () => {
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const cyclic = { purpose_declared: "p" };
  cyclic.self = cyclic;
  const huge = Object.fromEntries(numbered(2100).map((name) => [name, "x".repeat(8192)]));

  test.each([
    ["nothing", undefined],
    ["an array", []],
    ["an unknown outcome", event("p", { outcome: "maybe" })],
    ["an empty principal", event("p", { principal_id: "" })],
    ["no tool_name", event("p", { tool_name: undefined })],
    ["no extension", event("p", { extensions: {} })],
    ["an unknown extension", withData({}, "unheard-of")],
    ["a missing field", withData({})],
    ["a number", withData({ purpose_declared: 1 })],
    ["a bigint", withData({ purpose_declared: 1n })],
    ["a set with a number", withData({ purpose_declared: "p", sources_touched: [1] })],
    ["a cycle", withData(cyclic)],
    ["over 16 MiB", withData({ purpose_declared: "p", ...huge })],
    ["a made-up follows", event("p", { follows: "call-1" })],
    ["a getter that throws", Object.defineProperty(event(), "outcome", { get: explode })],
    ["a revoked proxy", revoked.proxy],
    ["a gap in the recorder's name", event("lost=0", { event_type: "audit_gap", principal_id: " audit-record" })],
  ])("%s is reported at once, and owned up to", async (_, bad) => {
    const store = memoryStore();
    const recorder = recorderFor(store);
    const receipt = recorder.record(bad);
    expect(receipt.error.code).toBe("invalid-event");
    expect(recorder.errors).toEqual([receipt.error]);
    expect(await receipt.durable()).toBe(false);
    await until(() => store.lines.length > 0);
    const [gap] = checkChain(store.lines);
    expect(gap).toMatchObject({ event_type: "audit_gap", outcome: "error", principal_id: "audit-record" });
    expect(purposeOf(gap)).toMatch(/^lost=1 from=(\S+Z) to=\1 cause=invalid-event$/);
    expect(recorder.counters).toEqual({ recorded: 0, pending: 0, lost: 1, invalid: 1, gaps: 1, storeFailures: 0 });
  });

  test("carries its findings", async () => {
    const { receipts } = await recorded([event("p", { outcome: "maybe" })]);
    expect(receipts[0].error.findings).toMatchObject([{ code: "invalid-core", pointer: "/outcome" }]);
  });
});

describe("gaps", () => {
  test("each cause gets one record with its count", async () => {
    const events = [null, ...numbered(10).map((purpose) => event(purpose)), null];
    const { records, recorder } = await recorded(events, { queueLimit: 3 });
    const purposes = records.map((record) => purposeOf(record).replace(/ from=.* to=\S+/, ""));
    expect(purposes).toEqual([...numbered(3), "lost=2 cause=invalid-event", "lost=7 cause=overflow"]);
    expect(recorder.counters).toMatchObject({ recorded: 3, lost: 9, invalid: 2, gaps: 2 });
  });

  test("the queue is bounded by size too", () => {
    const recorder = recorderFor(memoryStore(() => new Promise(() => {})));
    const text = "x".repeat(8192);
    const large = withData({
      purpose_declared: "p",
      ...Object.fromEntries(numbered(1000).map((name) => [name, text])),
    });
    const codes = numbered(17).map(() => recorder.record(large).error?.code);
    expect(codes).toEqual([...Array(16).fill(undefined), "queue-full"]);
  });

  test("the owner can supply the data", async () => {
    const describeGap = ({ lost, cause }) => ({
      principal_id: "gateway",
      extensions: event(`${lost} ${cause}`).extensions,
    });
    const [gap] = (await recorded([null], { describeGap })).records;
    expect([gap.principal_id, gap.event_type, purposeOf(gap)]).toEqual(["gateway", "audit_gap", "1 invalid-event"]);
  });

  test.each([explode, () => ({ extensions: {} })])(
    "the default stands in for data that fails (%#)",
    async (describeGap) => {
      const { records, recorder } = await recorded([null], { describeGap, extensions: [] });
      expect(purposeOf(records[0])).toMatch(/^lost=1 /);
      expect(recorder.errors.map(({ code }) => code)).toEqual(["invalid-event", "invalid-gap"]);
    },
  );
});

describe("reporting", () => {
  test("goes to standard error by default, with nothing that a terminal would obey", async () => {
    const printed = captureStandardError();
    await recorded([event("p", { outcome: "\u001b[2J" })], { onError: undefined });
    expect(printed()).toEqual([expect.stringMatching(/^An invalid event was not recorded\. [ -~]+$/)]);
  });

  test.each([
    ["throws", explode],
    ["rejects", async () => explode()],
  ])("a callback that %s does not reach the caller", async (_, onError) => {
    const printed = captureStandardError();
    await recorded([null], { onError });
    expect(printed()).toEqual([expect.stringContaining("onError failed: boom")]);
  });

  test("a callback that records an invalid event does not loop", () => {
    captureStandardError();
    const recorder = recorderFor(memoryStore(), { onError: () => recorder.record(null) });
    recorder.record(null);
    expect(recorder.counters.invalid).toBe(2);
  });

  test("an outage is told once, however often it is retried", async () => {
    let failures = 0;
    const store = memoryStore(async () => failures++ < 4 && explode());
    const recorder = recorderFor(store);
    expect(await recorder.record(event()).durable()).toBe(true);
    expect(recorder.errors.map(({ message }) => message)).toEqual(["The store failed. boom"]);
    expect(recorder.counters).toMatchObject({ recorded: 1, storeFailures: 4 });
  });
});

describe("writing", () => {
  test("the store is not touched during the call, and later changes to the event do not count", async () => {
    const before = vi.fn();
    const store = memoryStore(before);
    const recorder = recorderFor(store);
    const given = withData({ purpose_declared: "first", sources_touched: ["b", "a", "b"] });
    const receipt = recorder.record(given);
    expect(before).not.toHaveBeenCalled();
    given.extensions["caller-governance"].sources_touched.push("c");
    await receipt.durable();
    expect(JSON.parse(store.lines[0]).extensions["caller-governance"].sources_touched).toBe('["a","b"]');
  });

  test("events that come together share an append, which waits for no timer", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "setInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const before = vi.fn();
    const recorder = recorderFor(memoryStore(before));
    await numbered(100)
      .map((purpose) => recorder.record(event(purpose)))[99]
      .durable();
    expect(before).toHaveBeenCalledOnce();
  });

  test("what a failed append wrote is not written again", async () => {
    const lines = [];
    const append = async (batch) => {
      batch.confirm(idsOf(checkChain(lines)).filter((id) => batch.inDoubt.includes(id)));
      const sealed = batch.seal(checkChain(lines).at(-1)?.event_hash ?? null);
      lines.push(...sealed.slice(0, 2).map(({ line }) => line));
      if (sealed.length > 0) explode();
    };
    const ids = await recordAll({ ...memoryStore(), append }, numbered(5));
    expect(idsOf(checkChain(lines))).toEqual(ids);
  });

  test("a store that resolves without sealing acknowledges nothing", async () => {
    const recorder = recorderFor({ ...memoryStore(), append: async () => {} });
    const receipt = recorder.record(event());
    await until(() => recorder.errors.length > 0);
    await recorder.close({ timeoutMs: 0 });
    expect(await receipt.durable()).toBe(false);
  });
});

test("a store is not called stalled because its caller blocked the event loop", async () => {
  let wake = null;
  const recorder = recorderFor(memoryStore(() => new Promise((resolve) => (wake = resolve))));
  recorder.record(event());
  await new Promise(setImmediate);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100);
  await new Promise((resolve) => setTimeout(resolve, 1));
  wake();
  expect(await recorder.close(PATIENTLY)).toBe(true);
  expect(recorder.errors).toEqual([]);
});

describe("closing", () => {
  test("a later event is refused and reported", async () => {
    const { recorder } = await recorded([event()]);
    expect(recorder.record(event()).error.code).toBe("recorder-closed");
    expect([await recorder.close(), await recorder.flush()]).toEqual([true, true]);
    expect(recorder.counters).toMatchObject({ recorded: 1, lost: 1 });
  });

  test("a store that wakes afterwards gets none of the events that were called lost", async () => {
    let wake = null;
    const store = memoryStore(() => new Promise((resolve) => (wake = resolve)));
    const recorder = recorderFor(store);
    recorder.record(event());
    await until(() => wake);
    expect(await recorder.close({ timeoutMs: 1 })).toBe(false);
    wake();
    await new Promise(setImmediate);
    expect(store.lines).toEqual([]);
    expect(recorder.counters).toMatchObject({ recorded: 0, pending: 0, lost: 1 });
  });

  test.each([
    ["ends by itself writes its events first", "", 1, /^$/],
    ["exits early says what it may lose", "process.exit()", 0, /exiting with 1 event not known to be written/],
  ])("a process that %s", (_, ending, count, message) => {
    const directory = newDirectory();
    const script = `
      import { createRecorder, directoryStore } from "@audit-record/recorder";
      import { callerGovernance } from "@audit-record/ext-caller-governance";
      const store = directoryStore(${JSON.stringify(directory)});
      await store.open();
      createRecorder({ store, extensions: [callerGovernance] }).record(${JSON.stringify(event())});
      ${ending}`;
    const { stderr, status } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
      cwd: import.meta.dirname,
      encoding: "utf8",
    });
    expect(stderr.replace(/.*has not answered.*\n/, "")).toMatch(message);
    expect([status, linesOf(directory).length]).toEqual([0, count]);
  });
});

test.each([
  undefined,
  { extensions: [] },
  { store: memoryStore() },
  { store: memoryStore(), extensions: [callerGovernance], queueLimit: 0 },
])("bad options are misuse (%#)", (options) => {
  expect(() => createRecorder(options)).toThrow(expect.objectContaining({ code: "invalid-option" }));
});
