// Generated from registry/extensions/call-evidence.json by "npm run generate". Do not edit.
import { compileRules, examineRecord } from "@audit-record/core/internal";
import { describe, expect, it } from "vitest";
import { callEvidence as extension, isCallEvidence as isValid, readCallEvidence as read } from "../src/index.js";

const { examples, properties, required = [], dependentRequired = {} } = extension.entry;
const fields = Object.entries(properties);
const ACCEPTED = { guard: true, record: true };
const REFUSED = { guard: false, record: false };

function verdicts(data: unknown) {
  const record = {
    event_id: "e1",
    occurred_at: "2026-01-01T00:00:00.000Z",
    principal_id: "p1",
    event_type: "example",
    tool_name: null,
    outcome: "error",
    extensions: { "call-evidence": data },
    previous_hash: null,
    event_hash: "0".repeat(64),
  };
  const { findings } = examineRecord(record, compileRules([extension]));
  return { guard: isValid(data), record: findings.every(({ severity }) => severity !== "error") };
}

/** The verdicts on data whose values are all valid. */
function byPresence(data: object) {
  const has = (name: string) => Object.hasOwn(data, name);
  const needed = Object.entries(dependentRequired).flatMap(([name, others]) => (has(name) ? others : []));
  return [...required, ...needed].every(has) ? ACCEPTED : REFUSED;
}

function without(data: object, field: string) {
  return Object.fromEntries(Object.entries(data).filter(([name]) => name !== field));
}

it.each([[null], ["text"], [[]]])("takes only an object, not %j", (data) => {
  expect(verdicts(data)).toEqual(REFUSED);
  expect(read(data)).toBeUndefined();
});

describe.each(examples.map((example, index) => [index + 1, example] as const))("example %i", (_, example) => {
  it("is valid, and is read whole", () => {
    expect(verdicts(example)).toEqual(ACCEPTED);
    expect(read(example)).toEqual(example);
  });

  it("may carry an unregistered field only if that is flat and has an ASCII name", () => {
    expect(verdicts({ ...example, "not registered": "x" })).toEqual(ACCEPTED);
    expect(read({ ...example, "not registered": "x" })).toEqual(example);
    expect(verdicts({ ...example, "not registered": {} })).toEqual(REFUSED);
    expect(verdicts({ ...example, "caf\u00e9": "x" })).toEqual(REFUSED);
  });

  for (const [name, schema] of fields) {
    const types = [schema.type].flat();
    const ifValid = byPresence({ ...example, [name]: null });

    it(`judges ${name} by its entry`, () => {
      expect(verdicts(without(example, name))).toEqual(byPresence(without(example, name)));
      expect(isValid({ ...example, [name]: undefined })).toBe(byPresence(without(example, name)).guard);
      expect(verdicts({ ...example, [name]: null })).toEqual(types.includes("null") ? ifValid : REFUSED);
      for (const wrong of [1, [], {}, "line\nbreak", "x".repeat(8193), types.includes("string") ? true : "true"]) {
        expect(verdicts({ ...example, [name]: wrong })).toEqual(REFUSED);
      }
    });

    it(`gets one verdict on ${name} from the guard and in a record`, () => {
      const given = Object.hasOwn(example, name) ? example[name] : "x";
      for (const value of ["", " ", "x", "e\u0301", "\u{1f600}", "[]", "b a", ` ${given}`, `${given} `, false]) {
        const { guard, record } = verdicts({ ...example, [name]: value });
        expect(guard, JSON.stringify(value)).toBe(record);
      }
    });

    if (schema.enum === undefined) continue;
    const vocabulary = schema.enum;

    it(`accepts each listed ${name}, and reads any other as absent`, () => {
      for (const value of vocabulary) expect(verdicts({ ...example, [name]: value })).toEqual(ifValid);
      const unknown = { ...example, [name]: `not ${vocabulary.join(" nor ")}` };
      expect(verdicts(unknown)).toEqual(REFUSED);
      expect(read(unknown)).toEqual(without(example, name));
    });
  }
});
