import {
  CORE_FIELDS,
  compileFieldRule,
  type FieldSchema,
  MAX_STRING_LENGTH,
  normalizeString,
  quote,
} from "@audit-record/core/internal";
import { patternFault } from "../pattern/backtracking.js";
import { type Fault, fault } from "../problem.js";
import { FIELD_TYPE_FIX } from "./shape.js";

/** A name in the registry's vocabulary. */
export const ASCII_NAME = /^[!-~]{1,128}$/;
export const ASCII_NAME_FIX = 'Use 1 to 128 printable ASCII characters and no space, as in "rule_id".';

const CORE_NAMES = new Set<string>([...CORE_FIELDS, "anchor_witness"]);
const STRING_KEYWORDS = ["pattern", "minLength", "maxLength", "format"] as const;
const PATTERN_FIX =
  "Begin it with ^, and let no two repeats match the same text: ^[a-z]+(-[a-z]+)*$ is safe, ^([a-z]+-?)*$ is not. A maxLength of up to 256 usually makes a mild overlap safe.";

export function checkFieldName(name: string): Fault[] {
  const path = ["properties", name];
  if (!ASCII_NAME.test(name)) return [fault(path, `The field name ${quote(name)} is not plain ASCII.`, ASCII_NAME_FIX)];
  if (CORE_NAMES.has(name)) {
    return [
      fault(path, `${quote(name)} is the name of a core field.`, "Rename it: an extension must not redefine one."),
    ];
  }
  if (name === "__proto__")
    return [fault(path, 'JSON Schema validators skip a field named "__proto__".', "Rename it.")];
  return [];
}

/** Whether a field's keywords, each well formed, make sense together. */
export function checkField(name: string, schema: FieldSchema): Fault[] {
  const at = (...keys: (string | number)[]): (string | number)[] => ["properties", name, ...keys];
  const types = [schema.type].flat();
  if (types.includes("string") === types.includes("boolean")) {
    return [fault(at("type"), "A field must be either a string or a boolean.", FIELD_TYPE_FIX)];
  }
  const misplaced = types.includes("string") ? [] : STRING_KEYWORDS.filter((keyword) => keyword in schema);
  const faults = misplaced.map((keyword) => fault(at(keyword), `"${keyword}" applies only to strings.`, "Remove it."));

  const longest = Math.min(schema.maxLength ?? MAX_STRING_LENGTH, MAX_STRING_LENGTH);
  if ((schema.minLength ?? 0) > longest) {
    faults.push(fault(at("minLength"), "No string can be this long.", `Make it at most ${longest}.`));
  }
  const unfit = schema.pattern === undefined ? undefined : patternFault(schema.pattern, schema.maxLength);
  if (unfit !== undefined) {
    const fix = unfit.includes("backtrack") ? PATTERN_FIX : "Write it with plain ES2022 classes, groups and repeats.";
    faults.push(fault(at("pattern"), `The pattern ${unfit}.`, fix));
  }
  // Values are tried only against a pattern that is known to be safe.
  if (faults.length > 0 || schema.enum === undefined) return faults;

  if (types.includes("null") && !schema.enum.includes(null)) {
    faults.push(
      fault(
        at("enum"),
        "The type allows null, but the enum forbids it.",
        'Add null here, or drop "null" from the type.',
      ),
    );
  }
  const whyNot = valueJudge({ ...schema, enum: undefined });
  const seen = new Set<unknown>();
  for (const [index, value] of schema.enum.entries()) {
    const reason = seen.has(value) ? "is listed twice" : whyNot(value);
    if (reason) faults.push(fault(at("enum", index), `${quote(value)} ${reason}.`, "Correct or remove it."));
    seen.add(value);
  }
  return faults;
}

/** Says why a record could never hold a value in this field. The answer reads on from the value. */
export function valueJudge(schema: FieldSchema): (value: unknown) => string | undefined {
  const rule = compileFieldRule(schema);
  return (value) => {
    const normalized = typeof value === "string" ? normalizeString(value) : value;
    if (normalized !== value) {
      return typeof normalized === "string" ? "is not trimmed and in NFC" : (normalized as { problem: string }).problem;
    }
    const expected = rule(value);
    return expected && `is not a value of the field, which must be ${expected}`;
  };
}
