// What happens to a checkpoint once it is signed: outsiders vouch for it, and it is written with its timestamp.
import { realpath, rm } from "node:fs/promises";
import { AuditRecordError } from "@audit-record/core";
import type { Invocation } from "../io.js";
import { print } from "../output.js";
import { statIfAny, streamOutputFile, unwritable, writeOutputFile } from "../output-file.js";
import { say } from "../say.js";

/**
 * Prints or writes a checkpoint, with a timestamp if an authority is given. The checkpoint must be final, since the
 * timestamp covers its exact bytes.
 *
 * @returns False if the authority failed. Nothing is written then.
 */
export async function publish(
  io: Invocation,
  checkpoint: string,
  { out, timestamp: url }: { out?: string; timestamp?: string },
): Promise<boolean> {
  if (out === undefined) {
    await print(io, checkpoint);
    return true;
  }
  const tokenFile = `${out}.tsr`;
  if (url === undefined) {
    await writeOutputFile(out, checkpoint);
    if (await statIfAny(tokenFile)) say(io, `Warning: ${tokenFile} was not renewed. Give --timestamp, or remove it.`);
    return true;
  }
  const { requestTimestamp } = await import("@audit-record/witness/timestamp");
  const stamp = await requestTimestamp(checkpoint, { url }).catch((error: unknown) => {
    if (!(error instanceof AuditRecordError && error.code === "timestamp-failed")) throw error;
    say(io, error.message);
  });
  if (!stamp) return false;
  // Two files cannot be replaced in one step. Both are written aside first, and the old token goes before either is
  // renamed, so a kill can leave a checkpoint with no token, but never one with another's.
  await streamOutputFile(tokenFile, async (writeToken) => {
    await writeToken(stamp.token);
    await streamOutputFile(out, async (write) => {
      await write(checkpoint);
      const old = await realpath(tokenFile).catch(() => tokenFile);
      await rm(old, { force: true }).catch((error: unknown) => Promise.reject(unwritable(tokenFile, error)));
    });
  });
  say(io, `Timestamped at ${stamp.time} by ${stamp.authority}.`);
  return true;
}
