import { createCheckpoint } from "@audit-record/checkpoint";
import { AuditRecordError } from "@audit-record/core";
import type { TrailFlags } from "../commands/trail-options.js";
import { EXIT } from "../exit.js";
import { print } from "../output.js";
import { checkOutputFile, isSame, statIfAny, writeOutputFile } from "../output-file.js";
import { readTrail } from "../read-trail.js";
import { say, sayFindings } from "../say.js";
import { count } from "../verify/words.js";
import { checkOneStdin, readCheckpoint, readSigningKey } from "./read-file.js";

/** The options of `checkpoint`. */
interface CheckpointFlags extends TrailFlags {
  signingKey: string;
  first?: boolean;
  previous?: string;
  out?: string;
}

/** Signs a trail, or says why not and writes nothing. */
export async function signTrail(sources: string[], flags: CheckpointFlags): Promise<void> {
  const { out } = flags;
  if (!flags.first && flags.previous === undefined) {
    throw new Error("Give --previous with the last checkpoint, or --first if this trail has never had one.");
  }
  checkOneStdin([...sources, flags.signingKey, flags.previous]);
  const signingKey = await readSigningKey(flags.signingKey);
  const previous = flags.previous === undefined ? null : await readCheckpoint(flags.previous);
  if (out !== undefined) await checkOut(out, sources, flags);

  const result = await createCheckpoint(
    (observers) => readTrail(sources, flags, { ...observers, ignoreRepeatedIds: true, progress: true }),
    { signingKey, previous },
  ).catch((error: unknown) => {
    const aboutKey = error instanceof AuditRecordError && error.code === "invalid-key";
    throw aboutKey ? new Error(`${flags.signingKey}: ${error.message}`) : error;
  });
  await warnIfExposed(flags.signingKey);
  const { report } = result;
  if (!result.ok) {
    sayFindings(report);
    if (previous?.text.length === 0)
      say("A shell's > empties a file before it is read. To replace --previous, use --out.");
    say("Not signed: a checkpoint is given only to a consistent trail that extends the previous one.");
    process.exitCode = EXIT.fail;
    return;
  }
  await (out === undefined ? print(result.checkpoint) : writeOutputFile(out, result.checkpoint));
  if (!report.conforming)
    say("Warning: the trail is consistent, but does not conform. `audit-record verify` says why.");
  say(`Signed ${count(report.records, "record")}. The verifier key is ${result.verifierKey}`);
}

async function checkOut(out: string, sources: string[], flags: CheckpointFlags): Promise<void> {
  await checkOutputFile("--out", out, [...sources, flags.signingKey, flags.manifest], "a checkpoint");
  const existing = await statIfAny(out);
  const previous = flags.previous === undefined ? undefined : await statIfAny(flags.previous);
  // Any other checkpoint has not been compared with the trail, and may be the only evidence of a rewrite.
  if (existing?.isFile() && existing.size > 0 && !isSame(existing, previous)) {
    throw new Error(`--out ${out} already exists. Only the file given as --previous may be replaced.`);
  }
}

// Only a warning: container platforms mount secrets readable by all.
async function warnIfExposed(file: string): Promise<void> {
  const stats = await statIfAny(file);
  if (process.platform === "win32" || !stats?.isFile() || (stats.mode & 0o077n) === 0n) return;
  say(`Warning: others than its owner have access to the private key. Run: chmod 600 ${file}`);
}
