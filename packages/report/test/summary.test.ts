import fc from "fast-check";
import { expect, test } from "vitest";
import { Summary } from "../src/html/summary.js";
import { Tally } from "../src/html/tally.js";
import { Timeline } from "../src/html/timeline.js";

test("a tally is never too high, nor too low by more than its shortfall", () => {
  const values = fc.array(fc.nat(20).map(String), { maxLength: 300, size: "max" });
  const holds = (list) => {
    const tally = new Tally(8);
    for (const value of list) tally.add(value, "allowed");
    const counted = new Map(tally.top(8).map(({ label, outcomes }) => [label, outcomes.allowed]));
    expect(tally.size).toBeLessThanOrEqual(8);
    if (new Set(list).size <= 8) expect(tally.shortfall).toBe(0);
    for (const value of new Set(list)) {
      const missed = list.filter((each) => each === value).length - (counted.get(value) ?? 0);
      expect(missed >= 0 && missed <= tally.shortfall).toBe(true);
    }
  };
  fc.assert(fc.property(values, holds), { seed: 7 });
});

test("long values that begin alike are counted apart", () => {
  const tally = new Tally();
  for (const end of "aba") tally.add("x".repeat(200) + end, "denied");
  expect(tally.top(5).map(({ outcomes }) => outcomes.denied)).toEqual([2, 1]);
});

test("a timeline of any span puts each record in the period that its label begins", () => {
  const [first, last] = [Date.parse("0000-01-01T00:00Z"), Date.parse("9999-12-31T23:59Z")];
  const times = fc
    .tuple(fc.integer({ min: first, max: last }), fc.integer({ min: 2, max: 15 }))
    .chain(([min, digits]) => fc.array(fc.integer({ min, max: Math.min(last, min + 10 ** digits) }), { minLength: 1 }));
  const holds = (list) => {
    const timeline = new Timeline();
    for (const time of list) timeline.add(time, "allowed");
    const { periods } = timeline.periods();
    const stamps = list.map((time) => new Date(time).toISOString().replace("T", " "));
    const places = stamps.map((stamp) => periods.findLastIndex(({ label }) => label <= stamp));
    expect(periods.length).toBeLessThanOrEqual(124);
    expect(periods.flatMap(({ outcomes }, index) => Array(outcomes.allowed).fill(index))).toEqual(
      places.sort((a, b) => a - b),
    );
  };
  fc.assert(fc.property(times, holds), { seed: 7, numRuns: 300 });
});

test("neighbours are kept only for findings that a report can list, in whatever order they come", () => {
  const kept = (records) => {
    const summary = new Summary();
    for (const record of records) summary.onRecord({ record, findings: [{ code: "malformed" }] });
    return records.filter((record) => summary.neighbourhoodOf({ record }));
  };
  const records = Array.from({ length: 500 }, (_, index) => index + 1);
  expect(kept(records)).toEqual(records.slice(0, 100));
  expect(kept(records.toReversed())).toEqual(expect.arrayContaining(records.slice(0, 100)));
});
