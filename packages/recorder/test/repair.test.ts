import { verifyChain } from "@audit-record/chain";
import { allExtensions } from "@audit-record/extensions";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkChain, event, memoryStore, numbered, PATIENTLY, recorderFor } from "./support/events.js";

const NOTES = {
  type: "notes",
  entry: {
    type: "object",
    properties: {
      short: { type: "string", minLength: 1, maxLength: 20 },
      strings: { type: ["string", "null"], format: "string-set" },
      words: { type: "string", format: "word-set" },
    },
    "x-registration": { type: "notes", eventTypes: { tool_call: "" } },
  },
};
const extensions = [...allExtensions, NOTES];

async function recordOne(given) {
  const store = memoryStore();
  const recorder = recorderFor(store, { extensions });
  expect(recorder.record(given).error).toBeUndefined();
  await recorder.close(PATIENTLY);
  const report = await verifyChain(store.lines, { extensions });
  expect(report.ok).toBe(true);
  expect(report.counts).not.toHaveProperty("not-normalized");
  return checkChain(store.lines)[0];
}

const notesOf = async (notes) => (await recordOne(event("", { extensions: { notes } }))).extensions.notes;

test("core text is normalised, or else repaired", async () => {
  const record = await recordOne(event("p", { principal_id: "  ", event_type: "a\u0085", tool_name: " e\u0301 " }));
  expect(record).toMatchObject({ principal_id: "\\u0020\\u0020", event_type: "a\\u0085", tool_name: "é" });
});

test.each([
  [{ short: "x".repeat(30) }, { short: "xxxxxx…[cut from 30]" }],
  [{ short: "😀".repeat(20) }, { short: "😀".repeat(20) }],
  [{ strings: ["b\n", "a", ""] }, { strings: JSON.stringify(["[empty]", "a", "b\\u000a"]) }],
  [{ strings: '["b\\n","a"]' }, { strings: JSON.stringify(["a", "b\\u000a"]) }],
  [{ strings: [] }, { strings: null }],
  [{ words: ["two words", "tab\t"] }, { words: "tab\\u0009 two\\u0020words" }],
  [{ "new\nfield": "v" }, { "new\\u000afield": "v" }],
])("%j is recorded as %j", async (given, expected) => {
  expect(await notesOf(given)).toEqual(expected);
});

test("one long member of a set does not push out the others", async () => {
  const { strings } = await notesOf({ strings: ["a".repeat(100_000), "secrets"] });
  expect(JSON.parse(strings)).toEqual([expect.stringMatching(/^a+…\[cut from 100000\]$/), "secrets"]);
});

test("a set with too many members says how many it leaves out", async () => {
  const members = JSON.parse((await notesOf({ strings: numbered(5000) })).strings);
  expect(members.at(-1)).toBe(`…[${5000 - (members.length - 1)}-more]`);
});

test("no text costs a record", async () => {
  const unit = fc.constantFrom(...'a \n\0"\\\u007f\u0085\u00a0\u0301\u0344\u2000\u2028\ufb2c😀', "\ud83d", "\ude00");
  const piece = fc.tuple(
    fc.string({ unit, minLength: 1, maxLength: 5 }),
    fc.constantFrom(1, 1, 1, 10, 1366, 4096, 8192),
  );
  const text = fc
    .array(piece, { minLength: 1, maxLength: 3 })
    .map((all) => all.map(([each, times]) => each.repeat(times)).join(""));
  const set = fc.array(fc.oneof(text, fc.constant("")), { maxLength: 4 });
  const events = fc.record({
    principal_id: text,
    event_type: text,
    tool_name: text,
    extensions: fc.record({ notes: fc.record({ short: text, strings: set, words: set, other: text }) }),
  });
  await fc.assert(
    fc.asyncProperty(events, async (fields) => void (await recordOne(event("", fields)))),
    { seed: 3004, numRuns: 100, endOnFailure: true },
  );
});
