// The fast path may only ever say what the general path would.
import { compileRules } from "@audit-record/core/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkRecord } from "../src/range/check-record.js";
import { RecordChecker } from "../src/range/record-checker.js";
import { changeAt, honestChain, scalarPaths, seededPicker } from "./support/arbitrary.js";
import { canonicalOf, chainOf, extensions, hashOf, RELEASED, seal } from "./support/trail.js";

const everyKeyword = {
  type: "every-keyword",
  entry: {
    required: ["flag"],
    dependentRequired: { where: ["code"] },
    properties: {
      flag: { type: ["boolean", "null"] },
      word: { type: ["string", "null"], enum: ["a.b", "é", 'q"', " padded", "e\u0301", null] },
      short: { type: "string", minLength: 1, maxLength: 2 },
      long: { type: "string", minLength: 2 },
      code: { type: "string", pattern: "^a+$" },
      when: { type: "string", format: "timestamp" },
      where: { type: "string", format: "uri" },
      many: { type: ["string", "null"], enum: [null, "a", "é", ...Array.from({ length: 100 }, (_, n) => `w${n}`)] },
    },
    "x-registration": {
      eventTypes: { tool_call: "" },
      outcomeBinding: { field: "flag", values: { true: ["denied"] } },
      outcomeBindings: [
        { field: "word", values: { é: ["deferred"] } },
        { field: "word", values: { 'q"': ["denied"] } },
        { field: "many", values: { a: ["denied"] } },
      ],
    },
  },
};
const settings = { rules: compileRules([...extensions, everyKeyword]), algorithm: "sha-256", normalizedOnly: false };

const data = {
  flag: false,
  where: "urn:a",
  many: "w99",
  word: "a.b",
  short: "s",
  long: "ll",
  code: "a",
  when: "2024-02-29T00:00:00.000Z",
};
const records = [
  ...fc.sample(honestChain(12, 12), { seed: 8, numRuns: 1 })[0],
  ...chainOf([
    { extensions: { "every-keyword": data } },
    { extensions: { "every-keyword": data, "runtime-security": RELEASED }, anchor_witness: null },
    {
      extensions: {
        "admission-control": { server_id: "s", clearance_decision: "admitted", tool_allowlist_scope: "a b" },
      },
    },
  ]),
];

const reversed = (_, value) =>
  typeof value === "object" && value !== null ? Object.fromEntries(Object.entries(value).reverse()) : value;
const sorted = (_, value) =>
  typeof value === "object" && value !== null
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const escapeAll = (pattern) => (text) =>
  text.replace(pattern, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
const SPELLINGS = {
  stored: ({ event_hash, ...body }) =>
    `{"event_hash":${JSON.stringify(event_hash)},${JSON.stringify(body, sorted).slice(1)}`,
  sorted: (record) => JSON.stringify(record, sorted),
  given: (record) => JSON.stringify(record).replaceAll("/", "\\/"),
  escaped: (record) => escapeAll(/[^\n -~]|[Zx]/g)(JSON.stringify(record, reversed, 1)),
};

const VALUES = [
  ...[
    null,
    true,
    false,
    0,
    [],
    {},
    "",
    " ",
    " a",
    "a ",
    "a",
    "aaa",
    "axb",
    "a.b",
    "é",
    'q"',
    " padded",
    "e\u0301",
    "😀",
  ],
  ...["\u0338", "\u212b", "\n", "\u007f", "\u0085", "\ud83d", "\\", "null", "true", "b a", "[]", '["b","a"]', '["a"]'],
  ...["allowed", "denied", "deferred", "error", "admitted", "hold", "quarantine", "audit_gap", "session_start"],
  ...["2026-02-29T00:00:00.000Z", "2026-06-01T00:00:00Z", "a".repeat(64), "A".repeat(64), "a".repeat(8193)],
];
const PATCHES = [
  "",
  " ",
  '"',
  "\\",
  "\\u0022",
  "\\u003a",
  "\\u0020",
  "\\ud83d",
  "\\u00",
  "\\/",
  "\t",
  ",",
  "}",
  "0",
  "\u0301",
  '","x":"',
];

function trained(spell) {
  const checker = new RecordChecker(settings);
  for (let round = 0; round < 5; round++) for (const record of records) checker.check(spell(record));
  let accepted = 0;
  const compare = (text) => {
    const fast = checker.checkByShape(text);
    if (fast === undefined) return;
    accepted++;
    expect(fast, text).toEqual(checkRecord(text, settings));
  };
  return { compare, accepted: () => accepted };
}

test.each(Object.entries(SPELLINGS))("%s lines: every honest one takes the fast path", (_, spell) => {
  const { compare, accepted } = trained(spell);
  for (const record of records) compare(spell(record));
  expect(accepted()).toBe(records.length);
});

test.each(Object.entries(SPELLINGS))("%s lines: both paths agree on every value in every field", (_, spell) => {
  const { compare, accepted } = trained(spell);
  for (const record of records) {
    for (const path of scalarPaths(record)) {
      for (const value of VALUES) {
        const changed = changeAt(record, path, () => value);
        // Sealed rightly, and as a fast path that forgot a string rule would have it, so that the hash hides no mistake.
        const { event_hash, anchor_witness, ...body } = changed;
        const naive = { ...changed, event_hash: hashOf(JSON.stringify(body, sorted)) };
        for (const each of [changed, seal(changed), naive]) compare(spell(each));
      }
    }
  }
  expect(accepted()).toBeGreaterThan(1000);
});

test.each(Object.entries(SPELLINGS))("%s lines: both paths agree on damaged text", (name, spell) => {
  const { compare, accepted } = trained(spell);
  const pick = seededPicker(name.length);
  for (let run = 0; run < 20_000; run++) {
    const record = records[pick(records.length)];
    const line = spell(record);
    const at = pick(line.length);
    const damaged = line.slice(0, at) + PATCHES[pick(PATCHES.length)] + line.slice(at + pick(2));
    compare(damaged);
    compare(damaged.replace(record.event_hash, hashIfReadable(damaged)));
  }
  expect(accepted()).toBeGreaterThan(200);
});

test("a record that lacks a field which another requires never teaches a shape", () => {
  const checker = new RecordChecker(settings);
  const [lacking] = chainOf([{ extensions: { "every-keyword": { ...data, code: undefined } } }]);
  for (let round = 0; round < 50; round++) {
    checker.check(SPELLINGS.stored(records.at(-3)));
    expect(checker.check(SPELLINGS.stored(lacking)).findings).toMatchObject([{ code: "invalid-extension" }]);
  }
});

test("an escape outside a string never becomes punctuation", () => {
  const { compare, accepted } = trained(SPELLINGS.stored);
  const line = SPELLINGS.stored(records.at(-1));
  for (let at = 0; at < line.length; at++) {
    if (/[{}:,"]/.test(line[at])) compare(line.slice(0, at) + escapeAll(/./)(line[at]) + line.slice(at + 1));
  }
  // Only the colons inside the timestamp may be escaped.
  expect(accepted()).toBe(2);
});

function hashIfReadable(text) {
  try {
    return hashOf(canonicalOf(JSON.parse(text)));
  } catch {
    return hashOf(`{${text.slice(81)}`);
  }
}
