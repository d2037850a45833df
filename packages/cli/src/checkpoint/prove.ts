import { createProof } from "@audit-record/checkpoint";
import type { TrailFlags } from "../commands/trail-options.js";
import { EXIT } from "../exit.js";
import { print } from "../output.js";
import { checkOutputFile, writeOutputFile } from "../output-file.js";
import { readTrail } from "../read-trail.js";
import { say, sayFindings } from "../say.js";
import { checkOneStdin, readCheckpoint } from "./read-file.js";

/** The options of `prove`. */
interface ProveFlags extends TrailFlags {
  event: string;
  checkpoint: string;
  key?: string[];
  out?: string;
}

/** Writes the proof of one record, or says why there is none and writes nothing. */
export async function prove(sources: string[], flags: ProveFlags): Promise<void> {
  const { event: eventId, key, out } = flags;
  checkOneStdin([...sources, flags.checkpoint]);
  const checkpoint = await readCheckpoint(flags.checkpoint);
  if (out !== undefined) await checkOutputFile("--out", out, [...sources, flags.checkpoint, flags.manifest], "a proof");

  const result = await createProof(
    (observers) => readTrail(sources, flags, { ...observers, ignoreRepeatedIds: true, progress: true }),
    { eventId, checkpoint, verifierKey: key },
  );
  if (!result.ok) {
    if (result.reason === "inconsistent") sayFindings(result.report);
    say(`No proof. ${result.message}`);
    process.exitCode = EXIT.fail;
    return;
  }
  await (out === undefined ? print(result.proof) : writeOutputFile(out, result.proof));
  if (result.report.algorithm !== "sha-256") {
    say(`The trail is hashed with ${result.report.algorithm}, so whoever checks the proof needs the manifest too.`);
  }
}
