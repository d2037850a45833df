import type { Vector } from "../../generated/vector.js";
import type { Slot } from "../string-rules.js";
import { judges } from "../write.js";
import { DIGESTS } from "./digest.js";
import type { Sample } from "./sample.js";
import { STRING_SETS, WORD_SETS } from "./sets.js";
import { TIMESTAMPS } from "./timestamp.js";
import { URIS } from "./uri.js";

/** Values on both sides of each format's boundaries. The first of each is valid. */
export const SAMPLES = {
  timestamp: TIMESTAMPS,
  digest: DIGESTS,
  "string-set": STRING_SETS,
  "word-set": WORD_SETS,
  uri: URIS,
};

export function sampleVectors(slot: Pick<Slot, "id" | "name" | "record">, samples: readonly Sample[]): Vector[] {
  return samples.map(([id, rule, valid, value, what]) =>
    judges(
      [`${slot.id}/${id}`, rule, `In ${slot.name}, ${valid ? "refuses" : "accepts"} ${what}.`],
      valid,
      slot.record(value),
    ),
  );
}
