import { expect, test } from "vitest";
import { seededPicker } from "../../chain/test/support/arbitrary.js";
import { chainOf, jsonLines, linesOf } from "../../chain/test/support/trail.js";
import { sourceOf, verify } from "./support.js";

// Long enough for several threads to start.
const COUNT = 20_000;
const records = chainOf(COUNT);

test("an honest trail passes on any number of threads, and is observed in order", async () => {
  for (const threads of [1, 2, 5]) {
    const hashes = [];
    const report = await verify([sourceOf(jsonLines(records))], { threads, onHash: (hash) => hashes.push(hash) });
    expect(report).toMatchObject({ ok: true, records: COUNT, findings: [] });
    expect(hashes.join()).toBe(records.map(({ event_hash }) => event_hash).join());
  }
});

test.each([
  ["lines", jsonLines],
  ["an array", (lines) => `[${lines.join(",")}]`],
])("every fault in %s is found, and the report is the same on any number of threads", async (_, layOut) => {
  const pick = seededPicker(8);
  const lines = [];
  const counts = { "broken-link": 0, "duplicate-key": 0, "hash-mismatch": 0 };
  for (const [index, line] of linesOf(records).entries()) {
    // Far enough apart not to hide one another, and so many that some fall between two batches.
    const fault = index % 3 === 1 && index < COUNT - 1 ? Object.keys(counts)[pick(3)] : undefined;
    if (fault !== undefined) counts[fault]++;
    if (fault === "hash-mismatch") lines.push(line.replace("alice", "eve"));
    else if (fault === "duplicate-key") lines.push(line.replace("{", '{"outcome":"denied",'));
    else if (fault === undefined) lines.push(line);
  }
  const [one, ...others] = await Promise.all(
    [1, 2, 5].map((threads) => verify([sourceOf(layOut(lines))], { threads })),
  );
  expect(one.counts).toEqual(counts);
  for (const report of others) expect(report).toEqual(one);
});
