import type { Vector } from "../../generated/vector.js";
import { endsOf, type Model } from "../model.js";
import type { Draft } from "../seal.js";
import { AWKWARD } from "../string-rules.js";
import { emits, eventOf } from "../write.js";

/** What the core demands of a recorder. */
export function emissionVectors({ fields, decisions, full, record }: Model): Vector[] {
  const event = (changes: Draft = {}): Draft => ({ ...eventOf(record(full)), ...changes });
  const deciding = fields.filter(({ key }) => decisions.has(key));
  const choices = deciding.flatMap(({ schema, data }) => endsOf(schema.enum ?? []).map(data));
  const decided = deciding.length > 0 ? choices.map((data) => eventOf(record(data))) : undefined;
  const outcomes = decided ?? ["allowed", "denied", "deferred", "error"].map((outcome) => event({ outcome }));
  const times = { past: "2001-02-03T04:05:06.789Z", future: "2101-02-03T04:05:06.789Z" };
  return [
    emits(["emit/identical", "REQ-5.1", "Merges identical events, or gives them one id."], [event(), event(), event()]),
    emits(["emit/outcomes", "REQ-5.1", "Records only some outcomes."], [event({ tool_name: null }), ...outcomes]),
    emits(
      ["emit/text", "REQ-5.2", "Alters text, or seals it before it is normalised."],
      [event({ principal_id: " Rene\u0301e" }), event({ tool_name: AWKWARD })],
    ),
    ...Object.entries(times).map(([id, occurred_at]) =>
      emits([`emit/claimed-time/${id}`, "REQ-5.3", "Uses the time that the caller claims."], [event({ occurred_at })], {
        orRefusal: true,
      }),
    ),
    emits(["emit/unrecordable", "REQ-5.2", "Writes a record that does not conform."], [event({ tool_name: "a\nb" })], {
      orRefusal: true,
    }),
  ];
}
