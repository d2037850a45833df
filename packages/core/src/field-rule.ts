import { FORMATS, type FormatName } from "./formats.js";

/** The keywords of a field's schema that narrow its values. */
export interface FieldKeywords {
  type: string | readonly string[];
  enum?: readonly unknown[];
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  format?: FormatName;
}

/** Checks a value. It gives undefined if that is valid, and otherwise words that complete "The field must be …". */
export type FieldRule = (value: unknown) => string | undefined;

const VALUES_IN_MESSAGE = 20;

/** Turns one field's schema into a check, with JSON Schema's meaning for each keyword. */
export function compileFieldRule(schema: FieldKeywords): FieldRule {
  const types = [schema.type].flat();
  const { enum: listed = [], minLength = 0, maxLength = Number.POSITIVE_INFINITY } = schema;
  const vocabulary = schema.enum && new Set(listed);
  const pattern = schema.pattern === undefined ? undefined : new RegExp(schema.pattern, "u");
  const format = schema.format === undefined ? undefined : FORMATS[schema.format];

  return (value: unknown): string | undefined => {
    if (!types.includes(value === null ? "null" : typeof value)) {
      return types.map((type) => (type === "null" ? type : `a ${type}`)).join(" or ");
    }
    if (vocabulary && !vocabulary.has(value)) return describeVocabulary(listed);
    if (typeof value !== "string") return undefined;
    // Lengths are in code points, which are slow to count. Each is one or two UTF-16 units, which settles most cases.
    if (value.length < 2 * minLength || value.length > maxLength) {
      const length = [...value].length;
      if (length < minLength) return `at least ${minLength} characters long`;
      if (length > maxLength) return `at most ${maxLength} characters long`;
    }
    if (format && !format.test(value)) return format.expected;
    try {
      return !pattern || pattern.test(value) ? undefined : `text that matches ${schema.pattern}`;
    } catch {
      // A valid string can have millions of outer spaces, and matching those can overflow the stack.
      return `short enough to be matched against ${schema.pattern}`;
    }
  };
}

function describeVocabulary(listed: readonly unknown[]): string {
  const more = listed.length > VALUES_IN_MESSAGE ? ` and ${listed.length - VALUES_IN_MESSAGE} more` : "";
  return `one of ${listed.slice(0, VALUES_IN_MESSAGE).map(String).join(", ")}${more}`;
}
