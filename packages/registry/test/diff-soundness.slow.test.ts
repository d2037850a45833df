import fc from "fast-check";
import { expect, it } from "vitest";
import { diffEntry } from "../src/diff/entry.js";
import { entryWith } from "./entries.js";

const VALUES = [undefined, null, true, false, "", "a", "b", "ab", "ba", "abc", "true", "a:0", "b a"];
const LAX_TO_STRICT = ["allowed", "deferred", "denied"];
const FORMATS = { digest: ["a:0"], "word-set": VALUES.filter((value) => value !== "b a") };

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const outcomes = fc.subarray([...LAX_TO_STRICT, "error"], { minLength: 1 });
const PARTS = {
  type: fc.constantFrom("string", ["string", "null"], "boolean", ["boolean", "null"]),
  enum: maybe(fc.subarray(VALUES.slice(1), { minLength: 1 })),
  pattern: maybe(fc.constantFrom("^a", "a", "b$", "^[ab]*$", "^.?$", "^(?!b)", "")),
  minLength: maybe(fc.nat(2)),
  maxLength: maybe(fc.integer({ min: 1, max: 3 })),
  format: maybe(fc.constantFrom("digest", "word-set")),
  required: fc.boolean(),
  values: maybe(fc.dictionary(fc.constantFrom("a", "b", "ab", "true", "false"), outcomes, { maxKeys: 2 })),
  otherwise: maybe(outcomes),
};

it("misses no break that trying every small record finds", () => {
  let broken = 0;
  const edits = fc.oneof(...Object.entries(PARTS).map(([key, part]) => fc.record({ [key]: part })));
  fc.assert(
    fc.property(fc.record(PARTS), fc.array(edits, { minLength: 1, maxLength: 3 }), (before, changes) => {
      const after = Object.assign({}, before, ...changes);
      const records = VALUES.flatMap((value) =>
        LAX_TO_STRICT.flatMap((outcome) => [true, false].map((alone) => ({ value, outcome, alone }))),
      );
      const witness = records.find((record) => isValid(record, before) && !isValid(record, after));
      if (witness === undefined) return;
      broken++;
      const isBreaking = diffEntry(entryOf(before), entryOf(after)).some(({ breaking }) => breaking);
      expect(isBreaking, JSON.stringify(witness)).toBe(true);
    }),
    { seed: 4, numRuns: 10_000 },
  );
  expect(broken).toBeGreaterThan(1000);
});

function entryOf({ required, values, otherwise, ...keywords }) {
  return entryWith({
    "/properties": { field: { ...keywords, description: "The only field." } },
    "/required": required ? ["field"] : [],
    "/x-registration/outcomeBinding": values && { field: "field", values, otherwise },
  });
}

/** The meaning of an entry, from JSON Schema and the rulings. It shares no code with the verifier. */
function isValid({ value, outcome, alone }, rules) {
  if (value === undefined) return !rules.required;
  if (![rules.type].flat().includes(value === null ? "null" : typeof value)) return false;
  if (rules.enum && !rules.enum.includes(value)) return false;
  if (typeof value === "string") {
    if (value.length < (rules.minLength ?? 0) || value.length > (rules.maxLength ?? 99)) return false;
    if (!new RegExp(rules.pattern ?? "", "u").test(value)) return false;
    if (rules.format && !FORMATS[rules.format].includes(value)) return false;
  }
  const bound = value !== null && rules.values && (rules.values[String(value)] ?? rules.otherwise);
  if (!bound) return true;
  const acceptable = alone ? [outcome] : LAX_TO_STRICT.slice(0, LAX_TO_STRICT.indexOf(outcome) + 1);
  return acceptable.some((each) => bound.includes(each));
}
