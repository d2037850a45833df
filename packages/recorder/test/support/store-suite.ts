import { sealRecord } from "@audit-record/chain";
import { allExtensions } from "@audit-record/extensions";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  checkChain,
  event,
  idsOf,
  isGap,
  numbered,
  PATIENTLY,
  purposeOf,
  recordAll,
  recorderFor,
  until,
  verifySnapshot,
} from "./events.js";

/**
 * What every store must do. `create` gives a new, empty place:
 * - `store()` makes another writer's store, and `snapshot()` reads it as `verify` does;
 * - `lines()` reads it with no code of ours;
 * - `outages` has a function for each way to break it, which gives the function that mends it.
 */
export function storeSuite(create) {
  async function verified(place) {
    const records = checkChain(await place.lines());
    expect(await verifySnapshot(await place.snapshot())).toMatchObject({
      ok: true,
      records: records.length,
      segments: 1,
    });
    return records;
  }

  test("200 records without waiting make one chain, in order", async () => {
    const place = await create();
    const ids = await recordAll(place.store(), numbered(200));
    const records = await verified(place);
    expect(idsOf(records)).toEqual(ids);
    expect(records.map(purposeOf)).toEqual(numbered(200));
  });

  test("a later writer goes on from the last record", async () => {
    const place = await create();
    for (const purpose of numbered(3)) await recordAll(place.store(), [purpose]);
    expect((await verified(place)).map(purposeOf)).toEqual(numbered(3));
  });

  test("8 writers on one empty store never fork, and each keeps its order", async () => {
    const place = await create();
    const writers = numbered(8, "writer");
    await Promise.all(
      writers.map(async (name) => {
        const recorder = recorderFor(place.store());
        for (const purpose of numbered(10, name)) expect(await recorder.record(event(purpose)).durable()).toBe(true);
      }),
    );
    const purposes = (await verified(place)).map(purposeOf);
    for (const name of writers) expect(purposes.filter((each) => each.startsWith(name))).toEqual(numbered(10, name));
  });

  test("a record that is called durable is in the next snapshot, and not in an earlier one", async () => {
    const place = await create();
    const recorder = recorderFor(place.store());
    await recorder.record(event()).durable();
    const earlier = await place.snapshot();
    await recorder.record(event()).durable();
    expect(await verifySnapshot(await place.snapshot())).toMatchObject({ ok: true, records: 2 });
    expect(await verifySnapshot(earlier)).toMatchObject({ ok: true, records: 1 });
  });

  test("verifying while a writer is busy raises no false alarm", async () => {
    const place = await create();
    const recorder = recorderFor(place.store());
    await recorder.record(event()).durable();
    let busy = true;
    const writing = (async () => {
      while (busy && recorder.counters.recorded < 3000) {
        await numbered(20)
          .map((purpose) => recorder.record(event(purpose)))[19]
          .durable();
      }
    })();
    for (let round = 0; round < 10; round++) {
      const acknowledged = recorder.counters.recorded;
      const report = await verifySnapshot(await place.snapshot());
      expect(report.counts).toEqual({});
      expect(report.records).toBeGreaterThanOrEqual(acknowledged);
    }
    busy = false;
    await writing;
  });

  test.each([
    ["Asia/Kathmandu", Date.UTC(2026, 5, 1, 12), "2026-06-01T12:00:00.000Z"],
    ["America/St_Johns", Date.UTC(2026, 5, 1, 12) + 120.789, "2026-06-01T12:00:00.120Z"],
  ])("in %s, the clock %d is stored and hashed as %s", async (zone, now, expected) => {
    const place = await create();
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("TZ", zone);
    const recorder = recorderFor(place.store());
    const clock = vi.spyOn(Date, "now").mockReturnValue(now);
    const receipt = recorder.record(event());
    clock.mockRestore();
    await receipt.durable();
    expect((await verified(place))[0].occurred_at).toBe(expected);
  });

  test.each([
    ["a newline", "a\nb", "a\\u000ab"],
    ["a NUL", "a\0b", "a\\u0000b"],
    ["half a surrogate pair", "a\ud83db", "a\\ud83db"],
    ["an emoji across the cap", `${"x".repeat(8191)}😀`, `${"x".repeat(8176)}…[cut from 8193]`],
    ["an emoji across the cut", `${"x".repeat(8175)}${"😀".repeat(9)}`, `${"x".repeat(8175)}…[cut from 8193]`],
  ])("sealing refuses a purpose with %s, and the recorder shows the change", async (_, purpose, expected) => {
    const fields = { event_id: "e", occurred_at: "2026-06-01T12:00:00.000Z", previous_hash: null };
    expect(() => sealRecord(event(purpose, fields), { extensions: allExtensions })).toThrow(/no canonical form/);
    const place = await create();
    await recordAll(place.store(), [purpose]);
    expect((await verified(place)).map(purposeOf)).toEqual([expected]);
  });

  test("text that looks like SQL, JSON or a record's own keys is stored as it is", async () => {
    const purposes = [
      "'); DROP TABLE x; --",
      '\\"\\\\',
      '","previous_hash":null,"principal_id":"',
      "$1 \\N {a,b}",
      "é 月 😀 \u2028 \uffff",
    ];
    const place = await create();
    for (const purpose of purposes) await recordAll(place.store(), [purpose]);
    expect((await verified(place)).map(purposeOf)).toEqual(purposes);
  });

  test("a record far longer than one read can be linked to", async () => {
    const place = await create();
    const data = Object.fromEntries(numbered(40).map((name) => [name, "é".repeat(8192)]));
    const recorder = recorderFor(place.store());
    await recorder
      .record(event("", { extensions: { "caller-governance": { purpose_declared: "long", ...data } } }))
      .durable();
    await recordAll(place.store(), ["next"]);
    expect((await verified(place)).map(purposeOf)).toEqual(["long", "next"]);
  });

  test.each(["full", "read-only", "hung", "disconnected"])(
    "a store that is %s costs callers nothing, is reported, and then says how many were lost",
    async (outage) => {
      const place = await create();
      const recorder = recorderFor(place.store(), { queueLimit: 5 });
      await recorder.record(event("before")).durable();
      await recorder.flush();
      const mend = await place.outages[outage]();

      const queued = numbered(5).map((purpose) => recorder.record(event(purpose)));
      await until(() =>
        recorder.errors.some(({ code }) => code === (outage === "hung" ? "store-stalled" : "store-failed")),
      );
      const from = new Date().toISOString();
      const dropped = numbered(7).map(() => recorder.record(event("dropped")));
      const to = new Date().toISOString();
      expect(dropped.map(({ error }) => error?.code)).toEqual(Array(7).fill("queue-full"));
      expect(recorder.errors.filter(({ code }) => code === "queue-full")).toHaveLength(1);
      expect(await recorder.flush({ timeoutMs: 20 })).toBe(false);

      await mend();
      expect(await recorder.flush(PATIENTLY)).toBe(true);
      expect(await Promise.all(queued.map((receipt) => receipt.durable()))).toEqual(Array(5).fill(true));
      await recorder.record(event("after")).durable();
      expect(recorder.counters).toMatchObject({ recorded: 7, pending: 0, lost: 7, gaps: 1 });

      const records = await verified(place);
      expect(records.filter((record) => !isGap(record)).map(purposeOf)).toEqual(["before", ...numbered(5), "after"]);
      expect(records[6]).toMatchObject({ event_type: "audit_gap", outcome: "error" });
      const [, first, last] = /^lost=7 from=(\S+) to=(\S+) cause=store-failure$/.exec(purposeOf(records[6]));
      expect([from, first, last, to].sort()).toEqual([from, first, last, to]);
      expect((await verifySnapshot(await place.snapshot())).counts).toEqual({ "recorded-gap": 1 });
    },
  );

  test("closing on a hung store ends in time, and says what is lost", async () => {
    const place = await create();
    const recorder = recorderFor(place.store());
    await recorder.record(event("before")).durable();
    const mend = await place.outages.hung();
    const receipt = recorder.record(event("lost"));
    expect(await recorder.close({ timeoutMs: 100 })).toBe(false);
    expect(await receipt.durable()).toBe(false);
    expect(recorder.errors.at(-1).code).toBe("events-lost");
    await mend();
    await recordAll(place.store(), ["after"]);
    expect((await verified(place)).map(purposeOf)).toEqual(["before", "after"]);
  });

  test.each([0, 1, 2, 5])(
    "closing after %d turns leaves nothing under way, and the store opens again",
    async (turns) => {
      const place = await create();
      const store = place.store();
      const states = ["running", "running"];
      for (const index of states.keys()) Promise.allSettled([store.open()]).then(() => (states[index] = "ended"));
      for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
      await store.close();
      await new Promise(setImmediate);
      expect(states).toEqual(["ended", "ended"]);
      await recordAll(store, ["after"]);
      expect((await verified(place)).map(purposeOf)).toEqual(["after"]);
    },
  );

  test("the manifest is valid and names what is written", async () => {
    const place = await create();
    await recordAll(place.store(), ["one"]);
    const snapshot = await place.snapshot();
    expect(JSON.parse(snapshot.manifest)).toEqual({
      storage_mechanism: expect.stringMatching(/^audit-record /),
      chain_algorithm: "sha-256",
      canonical_form_version: "audit-record-contract/1",
      verification_procedure_ref: "https://github.com/notboatanchor/audit-record-contract",
      store_format: expect.stringMatching(/^audit-record-\w+\/1$/),
    });
    expect((await verifySnapshot(snapshot)).findings).toEqual([]);
  });
}
