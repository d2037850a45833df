import type { Vector } from "../../generated/vector.js";
import { SAMPLES, sampleVectors } from "../formats/samples.js";
import type { Model } from "../model.js";
import { type Draft, hashOf, type Json, PROTECTED, seal } from "../seal.js";
import { AWKWARD, CAP } from "../string-rules.js";
import { accepts, judges, refuses, slug, textOf } from "../write.js";

type Change = (changes: Draft) => Draft;

/** What the core demands of one record. */
export function recordVectors({ type, full, record }: Model): Vector[] {
  const changed: Change = (changes: Draft): Draft => ({ ...record(full), ...changes });
  const time = { id: "time", name: "occurred_at", record: (occurred_at: Json): Draft => changed({ occurred_at }) };
  const beside = (other: string): Draft => changed({ extensions: { [type]: full, [other]: full } });
  const times = SAMPLES.timestamp.filter(([, rule]) => rule.startsWith("REQ"));
  return [
    ...fields(changed),
    ...sampleVectors(time, times),
    ...strings(changed),
    ...hashes(changed({})),
    judges(["no-extension", "REQ-1.9", "Accepts a record with no extension."], false, changed({ extensions: {} })),
    ...["x-unregistered", "constructor", type.toUpperCase()].map((other) =>
      judges([`unregistered/${slug(other)}`, "REQ-1.10", `Accepts the type id ${other}.`], false, beside(other)),
    ),
    judges(
      ["unknown-fields", "REQ-1.8", "Refuses, hashes or judges an unknown top-level field."],
      true,
      changed({ sequence: 1, note: "a\nb", OUTCOME: "x", anchor_witness: null }),
    ),
  ];
}

function fields(changed: Change): Vector[] {
  const outcome = String(changed({}).outcome);
  const wrong = { absent: undefined, null: null, true: true };
  const nullable = ["tool_name", "previous_hash"];
  return [
    ...PROTECTED.flatMap((name) =>
      Object.entries(wrong).map(([id, value]) => {
        const ok = value === null && nullable.includes(name);
        const catches = `${ok ? "Refuses" : "Accepts"} a record whose ${name} is ${id}.`;
        return judges(
          [`${name}/${id}`, id === "absent" ? "REQ-1.1" : "REQ-1.2", catches],
          ok,
          changed({ [name]: value }),
        );
      }),
    ),
    ...nullable.map((name) =>
      refuses([`${name}/absent-as-null`, "REQ-1.1", `Takes an absent ${name} for null.`], {
        ...seal(changed({ [name]: null })),
        [name]: undefined,
      }),
    ),
    ...Object.entries({ other: "recorded", capitals: outcome.toUpperCase(), part: outcome.slice(0, -1) }).map(
      ([id, word]) =>
        judges([`outcome/${id}`, "REQ-1.7", `Accepts the outcome ${word}.`], false, changed({ outcome: word })),
    ),
    judges(["opaque-ids", "REQ-1.3", "Demands UUIDs."], true, changed({ event_id: "1", principal_id: "Ada" })),
  ];
}

function strings(changed: Change): Vector[] {
  const cases = [
    ["nfc", "REQ-2.6", true, "Rene\u0301e \u212b", "text that NFC changes"],
    ["trim", "REQ-2.7", true, "  \u00a0a  b\u3000  ", "text with blanks at its ends"],
    ["escapes", "REQ-2.11", true, `${AWKWARD}+\u2028\u00ad, "a": </b>`, "text that encoders like to escape"],
    ["c0-control", "REQ-2.8", false, "a\tb", "a tab"],
    ["last-control", "REQ-2.8", false, "a\n", "a last line feed"],
    ["delete", "REQ-2.8", false, "a\u007fb", "U+007F"],
    ["c1-control", "REQ-2.8", false, "a\u0085b", "U+0085"],
    ["surrogate", "REQ-2.9", false, "a\ud83db", "half a surrogate pair"],
    ["at-cap", "REQ-2.10", true, ` e\u0301${"a".repeat(CAP - 1)}`, "text that fits once it is normalised"],
    ["over-cap", "REQ-2.10", false, `${"a".repeat(CAP - 1)}\u{1f511}`, "text that is one UTF-16 unit too long"],
  ] as const;
  const slot = { id: "string", name: "tool_name", record: (tool_name: Json): Draft => changed({ tool_name }) };
  return sampleVectors(slot, cases);
}

function hashes(good: Draft): Vector[] {
  const hash = hashOf(good);
  const stored = {
    absent: undefined,
    empty: "",
    capitals: hash.toUpperCase(),
    prefixed: `sha256:${hash}`,
    half: hash.slice(0, 32),
    "last-digit": hash.slice(0, -1) + (hash.endsWith("0") ? "1" : "0"),
  };
  const [first, second] = [seal(good), seal({ ...good, event_id: "2", previous_hash: hash })];
  return [
    accepts(["hash/right", "REQ-3.1", "Computes another hash."], first),
    ...Object.entries(stored).map(([id, event_hash]) =>
      refuses([`hash/${id}`, "REQ-3.3", "Does not compare event_hash as a whole string."], { ...good, event_hash }),
    ),
    refuses(["torn", "REQ-1.1", "Skips a line that is not JSON."], first, textOf(second).slice(0, -1)),
  ];
}
