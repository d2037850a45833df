import { pointerTo, quote } from "@audit-record/core/internal";
import { validateEntry } from "../generated/validate-entry.js";
import type { Fault } from "../problem.js";

type SchemaError = NonNullable<typeof validateEntry.errors>[number];

const FIELD = /^\/properties\/[^/]*$/;
const FIELD_TYPE = /^\/properties\/[^/]*\/type(?:\/\d+)?$/;

export const TYPE_ID_FIX =
  'Use at most 64 lowercase ASCII letters, digits and single hyphens, beginning with a letter, as in "rate-limit".';
export const FIELD_TYPE_FIX =
  'Use "string" or "boolean", alone or in a list with "null". Write a number as a string, a list as a string with the format "string-set", and an object as several fields.';

/** How to supply what is missing or blank, by the last key of its pointer. */
const HOW_TO_ADD = new Map([
  ["description", "Say in a sentence what it records; that becomes its documentation."],
  ["title", 'Give the extension a name for people, such as "Rate limit".'],
  ["examples", "List at least one object of valid data; tests and vectors are made from it."],
  ["eventTypes", 'List at least one event type and when it is recorded, as in { "tool_call": "A call is charged." }.'],
  ["x-registration", "Add it, with type, status, reference and eventTypes."],
  ["reference", "Give the URL of the extension's specification or proposal."],
  ["status", 'Use "provisional" for a new extension.'],
]);

const JSON_TYPES = new Map([
  ["object", "an object, in { }"],
  ["array", "a list, in [ ]"],
  ["string", "a string, in double quotes"],
  ["integer", "a whole number, without quotes"],
  ["boolean", "true or false"],
]);

/** Where a value departs from the entry schema, in an author's words. */
export function checkShape(value: unknown): Fault[] {
  if (validateEntry(value)) return [];
  const faults = (validateEntry.errors ?? []).filter(({ keyword }) => keyword !== "if").map(explain);
  // One mistake can break several keywords.
  return [...new Map(faults.reverse().map((each) => [each.pointer, each])).values()].reverse();
}

function explain({ instancePath: pointer, keyword, params, message }: SchemaError): Fault {
  if (FIELD_TYPE.test(pointer)) {
    return {
      pointer,
      message: "A field must be a string or a boolean, never a number, array or object.",
      fix: FIELD_TYPE_FIX,
    };
  }
  if (pointer === "/x-registration/type") {
    return { pointer, message: "The type id is not flat lowercase ASCII.", fix: TYPE_ID_FIX };
  }
  if (keyword === "required") {
    const key = String(params.missingProperty);
    return { pointer: `${pointer}/${key}`, message: `"${key}" is missing.`, fix: HOW_TO_ADD.get(key) ?? "Add it." };
  }
  if (keyword === "additionalProperties") {
    const key = String(params.additionalProperty);
    const fix = `Remove it. The keys allowed here are ${allowedKeys(pointer)}.`;
    return { pointer: pointer + pointerTo([key]), message: `The keyword ${quote(key)} is not supported.`, fix };
  }
  if (keyword === "pattern" || keyword === "minItems" || keyword === "minProperties") {
    const fix = HOW_TO_ADD.get(pointer.split("/").at(-1) ?? "") ?? "Fill it in.";
    return { pointer, message: "This is empty.", fix };
  }
  if (keyword === "enum") {
    const allowed = (params.allowedValues as unknown[]).map(quote).join(", ");
    return { pointer, message: "This value is not supported.", fix: `Use one of: ${allowed}.` };
  }
  const demand = keyword === "type" ? `must be of type ${params.type}` : message?.replace("NOT", "not");
  const fix = howToFit(keyword, params);
  return { pointer, message: `${pointer === "" ? "An entry" : "This"} ${demand}.`, fix };
}

function howToFit(keyword: string, params: SchemaError["params"]): string {
  if (keyword === "type")
    return `Write ${String(params.type)
      .split(",")
      .map((type) => JSON_TYPES.get(type) ?? type)
      .join(" or ")}.`;
  if (keyword === "uniqueItems") return "List each item once.";
  if (keyword === "minimum") return `Use ${params.limit} or more.`;
  if (keyword === "maxLength") return `Shorten it to ${params.limit} characters.`;
  if (keyword === "maxProperties") return `Keep at most ${params.limit} keys.`;
  return 'Compare it with the entry that "audit-record registry new" writes.';
}

function allowedKeys(pointer: string): string {
  if (FIELD.test(pointer)) return "type, description, enum, pattern, minLength, maxLength, format and $comment";
  if (pointer === "")
    return "$schema, $comment, title, description, type, required, dependentRequired, properties, examples and x-registration";
  if (pointer === "/x-registration") return "type, status, reference, eventTypes, outcomeBinding and outcomeBindings";
  return "field, values and otherwise";
}
