import fc from "fast-check";
import { expect, test } from "vitest";
import { verifyChain } from "../src/index.js";
import { changeAt, honestChain, picker, respell, scalarPaths } from "./support/arbitrary.js";
import { chainOf, extensions, linesOf, seal } from "./support/trail.js";

const verify = (records, options) => verifyChain(linesOf(records), { extensions, ...options });
const holds = (check, chains = honestChain(), numRuns = 300) =>
  fc.assert(fc.asyncProperty(chains, picker, check), { seed: 3004, numRuns });

const CHANGES = [
  (value) => `${value}x`,
  (value) => `${value}\u00a0`,
  (value) => (value === null ? "" : null),
  (value) => (typeof value === "boolean" ? !value : true),
  (value) => (typeof value === "string" ? value.slice(1) : String(value)),
  () => undefined,
];

function edit(record, pick) {
  const paths = scalarPaths(record);
  return changeAt(record, paths[pick(paths.length)], CHANGES[pick(CHANGES.length)]);
}

test("any respelling of the same JSON passes", () =>
  holds(async (records, pick) => {
    const report = await verify(
      records.map((record) => respell(record, pick)),
      { strict: true },
    );
    expect(report).toMatchObject({ ok: true, findings: [], records: records.length, head: records.at(-1).event_hash });
  }));

// Long chains reach the fast path.
test.each([
  ["short", honestChain(), 600],
  ["long", honestChain(80, 90), 40],
])("in a %s chain, any change to a value is found at its record", (_, chains, runs) =>
  holds(
    async (records, pick) => {
      const at = records.length - 1 - pick(Math.min(records.length, 20));
      const report = await verify(records.with(at, edit(records[at], pick)));
      expect(report.consistent).toBe(false);
      expect(new Set(report.findings.map(({ line }) => line))).toEqual(new Set([at + 1]));
    },
    chains,
    runs,
  ),
);

test("a change that is sealed again is found, unless it is the last record's", () =>
  holds(async (records, pick) => {
    const at = pick(records.length - 1);
    const forged = seal({ ...records[at], principal_id: "mallory" });
    expect((await verify(records.with(at, forged))).consistent).toBe(false);
  }));

test("any deletion short of the tail is found, as one fault", () =>
  holds(async (records, pick) => {
    const at = pick(records.length - 1);
    const report = await verify(records.toSpliced(at, 1 + pick(records.length - 1 - at)));
    expect(report).toMatchObject({ consistent: false, findings: [{ line: at + 1 }] });
  }));

test("any insertion short of the tail is found, in any order of reading", () =>
  holds(async (records, pick) => {
    const at = pick(records.length);
    const previous = [records[at - 1]?.event_hash ?? null, null, "f".repeat(64)][pick(3)];
    const planted = pick(3) ? chainOf(1, { prefix: "planted", previous })[0] : records[pick(records.length)];
    for (const anyOrder of [false, true]) {
      expect((await verify(records.toSpliced(at, 0, planted), { anyOrder })).consistent).toBe(false);
    }
  }));

test("any reordering is found, and passes when links are followed", () =>
  holds(async (records, pick) => {
    const left = [...records];
    const shuffled = records.map(() => left.splice(pick(left.length), 1)[0]);
    fc.pre(shuffled.some((record, index) => record !== records[index]));
    expect((await verify(shuffled)).consistent).toBe(false);
    expect(await verify(shuffled, { anyOrder: true })).toMatchObject({ ok: true, head: records.at(-1).event_hash });
    expect(
      (
        await verify(
          shuffled.filter((each) => each !== records[1]),
          { anyOrder: true },
        )
      ).consistent,
    ).toBe(false);
  }));

test("a head finds a cut tail", () =>
  holds(async (records, pick) => {
    const cut = records.slice(0, 1 + pick(records.length - 1));
    expect((await verify(cut)).ok).toBe(true);
    expect((await verify(cut, { head: records.at(-1).event_hash })).counts).toEqual({ "head-not-found": 1 });
  }));
