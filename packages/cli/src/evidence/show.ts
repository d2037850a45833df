import type { SeenRecord } from "@audit-record/chain";
import { quote } from "@audit-record/core/internal";
import { type Payload, readEvidence } from "@audit-record/evidence";
import { expandPath } from "@audit-record/recorder/internal";
import type { TrailFlags } from "../commands/trail-options.js";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print, printableJson } from "../output.js";
import { readTrail } from "../read-trail.js";
import { sayFindings, sayWhatWasLeftOut, warn } from "../say.js";

export interface ShowEvidenceFlags extends TrailFlags {
  evidence: string;
  event: string;
}

const REASONS: Record<Exclude<Payload["state"], "whole" | "cut">, string> = {
  none: "That record has no payload.",
  "not-kept": "That record says that its payload was not kept.",
  erased: "That payload is gone, and an erasure lists it.",
  missing: "That payload is missing, and no erasure accounts for it.",
  mismatch: "That payload does not match the commitment in its record.",
};

/** The `evidence show` command. */
export async function showEvidence(io: Invocation, sources: string[], given: ShowEvidenceFlags): Promise<number> {
  // The directory is left out of the flags, so that the other records' payloads are not read.
  const { evidence: directory, event, ...flags } = given;
  const evidence = readEvidence(expandPath(directory, io.env));
  let record: SeenRecord["value"];
  let matches = 0;
  const erasures: SeenRecord["value"][] = [];
  const onRecord = ({ value }: SeenRecord): void => {
    if (value?.event_id === event && matches++ === 0) record = value;
    if (value?.event_type === "evidence_erased") erasures.push(value);
  };
  const report = await readTrail(io, sources, flags, { onRecord, progress: true });
  const fail = (message: string): number => {
    warn(io, message);
    return EXIT.fail;
  };
  if (!report.consistent) {
    sayFindings(io, report);
    return fail("The trail is not intact, so its records vouch for no payload.");
  }
  sayWhatWasLeftOut(io, report);
  if (matches !== 1) return fail(`${matches === 0 ? "No" : "More than one"} record has the event_id ${quote(event)}.`);

  const payload = evidence.payloadOf(record);
  if (payload.bytes === undefined) return fail(REASONS[payload.state]);
  // A pipe gets the exact bytes.
  await print(io, io.stdout.isTTY ? `${printableJson(Buffer.from(payload.bytes).toString())}\n` : payload.bytes);
  if (payload.toErase) {
    warn(io, "An erasure lists this payload. Run it again: it was interrupted, or a backup was restored.");
  } else if (erasures.some(evidence.lacksListOf)) {
    warn(
      io,
      "The directory lacks the list of a recorded erasure, so it may be an older copy, and this payload an erased one.",
    );
  }
  if (payload.state === "cut") warn(io, "The payload was cut, and this is only its beginning.");
  return EXIT.pass;
}
