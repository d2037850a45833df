import type { ExtensionEntry } from "@audit-record/core";
import { compileRules, examineRecord } from "@audit-record/core/internal";
import type { Fault } from "../problem.js";

const PLACE = "/extensions/example";

/** Takes each example through the verifier's own rules. A warning counts too: an example is there to be copied. */
export function checkExamples(entry: ExtensionEntry): Fault[] {
  const fieldsOnly = { ...entry, "x-registration": { eventTypes: { example: "" } } } as unknown as ExtensionEntry;
  const rules = compileRules([{ type: "example", entry: fieldsOnly }]);
  return entry.examples.flatMap((example, index) =>
    examineRecord(recordWith(example), rules).findings.map(({ code, pointer = PLACE, message }) => ({
      pointer: `/examples/${index}${pointer.slice(PLACE.length)}`,
      message: `The example fails: ${message}`,
      fix: `Correct the example, or ${code === "unregistered-field" ? "add the field to" : "the field in"} "properties".`,
    })),
  );
}

function recordWith(example: unknown): Record<string, unknown> {
  return {
    event_id: "e1",
    occurred_at: "2026-01-01T00:00:00.000Z",
    principal_id: "p1",
    event_type: "example",
    tool_name: null,
    outcome: "error",
    extensions: { example },
    previous_hash: null,
    event_hash: "0".repeat(64),
  };
}
