import type { Extension } from "@audit-record/core";
import { isObject, type JsonObject, MAX_STRING_LENGTH, unicodeEscape } from "@audit-record/core/internal";
import { repairName, repairSet, repairText } from "./repair-text.js";

interface TextLimits {
  format?: string;
  minLength?: number;
  maxLength?: number;
}

/** A copy of an event's fields in which no text is forbidden. Every other fault is left for validation to name. */
export function repairEvent(fields: JsonObject, extensions: readonly Extension[]): JsonObject {
  const { principal_id, event_type, tool_name } = fields;
  return {
    ...fields,
    principal_id: typeof principal_id === "string" ? repairName(principal_id) : principal_id,
    event_type: typeof event_type === "string" ? repairName(event_type) : event_type,
    tool_name: typeof tool_name === "string" ? repairText(tool_name) : tool_name,
    extensions: mapEntries(fields.extensions, (type, data) => {
      const schemas: JsonObject = extensions.findLast((extension) => extension.type === type)?.entry.properties ?? {};
      const repaired = mapEntries(data, (name, value) => [
        name.replace(/[^ -~]/g, unicodeEscape),
        repairValue(value, Object.hasOwn(schemas, name) ? (schemas[name] as TextLimits) : {}),
      ]);
      return [type, repaired];
    }),
  };
}

function repairValue(value: unknown, { format, minLength = 0, maxLength = MAX_STRING_LENGTH }: TextLimits): unknown {
  const limit = Math.min(maxLength, MAX_STRING_LENGTH);
  if (format === "string-set" || format === "word-set") {
    const members = typeof value === "string" ? readMembers(value, format) : value;
    const isList = Array.isArray(members) && Array.from(members).every((member) => typeof member === "string");
    return isList ? repairSet(members, format, limit) : value;
  }
  if (typeof value !== "string") return value;
  const repair = minLength > 0 ? repairName : repairText;
  const repaired = repair(value);
  // An entry's limit counts code points, and the contract's counts UTF-16 units.
  return [...repaired].length <= limit ? repaired : repair(value, limit);
}

// A set that its writer encoded may hold forbidden text just as an array may.
function readMembers(text: string, format: "string-set" | "word-set"): unknown {
  if (format === "word-set") return text.split(" ").filter((word) => word !== "");
  try {
    return JSON.parse(text.replace(/\p{Cc}/gu, unicodeEscape));
  } catch {
    return undefined;
  }
}

function mapEntries(object: unknown, change: (key: string, value: unknown) => [string, unknown]): unknown {
  if (!isObject(object)) return object;
  return Object.fromEntries(Object.entries(object).map(([key, value]) => change(key, value)));
}
