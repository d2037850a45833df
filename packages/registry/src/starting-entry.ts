import { AuditRecordError, type ExtensionEntry } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { checkShape, TYPE_ID_FIX } from "./check/shape.js";

/** An entry that passes every check as it is, and shows each part that an author is likely to need. */
export function startingEntry(type: string): ExtensionEntry {
  const entry: ExtensionEntry = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: type.charAt(0).toUpperCase() + type.slice(1).replaceAll("-", " "),
    description: "Say here what this extension records.",
    type: "object",
    required: ["decision"],
    properties: {
      decision: { type: "string", enum: ["permit", "refuse"], description: "What this layer decided." },
      reason: { type: ["string", "null"], description: "Why it decided so." },
    },
    examples: [{ decision: "permit" }, { decision: "refuse", reason: "outside working hours" }],
    "x-registration": {
      type,
      status: "provisional",
      reference: `https://example.org/${type}`,
      eventTypes: { tool_call: "A call is judged." },
      outcomeBinding: { field: "decision", values: { refuse: ["denied"] } },
    },
  };
  if (checkShape(entry).length === 0) return entry;
  throw new AuditRecordError("invalid-option", `${quote(type)} is not a type id. ${TYPE_ID_FIX}`);
}
