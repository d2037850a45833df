import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Damage } from "../store.js";
import { ifPresent, readIfPresent, syncDirectory, withFile, writeAll, writeAtomically } from "./files.js";
import type { End } from "./find-end.js";
import { fileName, NEWLINE, sidePath } from "./layout.js";
import { whileWritable } from "./permissions.js";

/**
 * Repairs the end of the chain so that it can be appended to, and returns the damage that a gap record must report.
 *
 * A fragment of a line moves to a side file named after the record before it. As long as that record is the last one,
 * the side file shows that no gap record has been written, even if a crash came between the repair and the append.
 * A whole line is never moved, however wrong it is, because it may be the evidence of an edit.
 */
export async function mendEnd(directory: string, end: End): Promise<Damage | undefined> {
  const sideFile = sidePath(directory, `torn-after-${end.hash ?? "start"}`);
  if (end.unended !== undefined) {
    const { path, start, bytes, isWhole } = end.unended;
    if (!isWhole) await keepFragment(sideFile, bytes);
    await whileWritable(path, () =>
      withFile(path, "change", async (file) => {
        await (isWhole ? writeAll(file, Buffer.of(NEWLINE), start + bytes.length) : file.truncate(start));
        await file.datasync();
      }),
    );
    if (path === join(directory, fileName(end.file))) end.length = isWhole ? end.length + 1 : start;
  }
  const since = end.occurredAt;
  if (end.damagedIn !== undefined) {
    const message = `The last record of ${end.damagedIn} is damaged. It stays there, and the trail will not verify.`;
    return { cause: "damaged-record", message, since };
  }
  if ((await ifPresent(stat(sideFile))) === undefined) return undefined;
  return { cause: "torn-tail", message: `A write was cut short, and its fragment is kept in ${sideFile}.`, since };
}

// The side file holds one fragment on each line, because the gap record itself may be torn by a second crash.
async function keepFragment(sideFile: string, fragment: Buffer): Promise<void> {
  const kept = await readIfPresent(sideFile);
  // An earlier attempt got this far, but may not have synced the name.
  if (kept?.subarray(-fragment.length).equals(fragment)) return syncDirectory(dirname(sideFile));
  const all = kept ? Buffer.concat([kept, Buffer.of(NEWLINE), fragment]) : fragment;
  await writeAtomically(sideFile, join(dirname(sideFile), "fragment.draft"), all);
}
