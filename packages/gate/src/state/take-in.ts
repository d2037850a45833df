import type { Change } from "../pins/change.js";
import { type Subject, sizeOf } from "../pins/definition.js";
import type { Judgement, PinVerdict } from "../pins/judge.js";
import type { PinFile } from "./pin-file.js";

// These bound a server's pins and, separately, its unapproved changes. An approval may go past them.
const MAX_ENTRIES = 4096;
const MAX_BYTES = 16 * 2 ** 20;
// Several proxies may each see their own version of a tool, so the newest does not simply replace the last.
const MAX_VERSIONS = 4;
const LIMITS = `${MAX_ENTRIES} or ${MAX_BYTES / 2 ** 20} MiB`;

/** What a server's definitions came to. */
export interface Intake<Key> {
  verdicts: Map<Key, PinVerdict>;
  /** The changes that the state did not have before. */
  found: Change[];
  /** The file to write, if anything is new. */
  updated: PinFile | undefined;
}

/** Works out what to keep of the definitions that were judged, within the limits. It changes nothing itself. */
export function takeIn<Key extends Subject>(
  file: PinFile,
  judged: Map<Key, Judgement>,
  isWholeList: boolean,
): Intake<Key> {
  const pins = [...file.pins];
  const changes = new Map(file.changes.map((change) => [change.id, change]));
  const found: Change[] = [];
  const versions = new Map<Subject, Change[]>();
  for (const change of file.changes) versions.set(change.tool, [...(versions.get(change.tool) ?? []), change]);
  const [roomForPins, roomForChanges] = [roomBeside(file.pins), roomBeside(file.changes)];

  const verdictOf = (tool: Key, judgement: Judgement): PinVerdict => {
    if (judgement.status === "first-use") {
      const pin = { tool, definition: judgement.definition };
      if (!roomForPins(pin)) return { status: "unpinnable", problem: `the server's pins have reached ${LIMITS}` };
      pins.push(pin);
      return { status: "pinned" };
    }
    if (!("change" in judgement)) return judgement;
    // The change as it was first found is the one whose evidence is kept. This one may differ in `_meta`.
    const earlier = changes.get(judgement.change.id);
    if (earlier) return { ...judgement, change: earlier };

    const change = { ...judgement.change, foundAt: new Date().toISOString(), isDenied: false };
    const displaced = versions.get(tool)?.at(-MAX_VERSIONS);
    if (!roomForChanges(change, displaced)) {
      return { status: "unpinnable", problem: `the server's unapproved changes have reached ${LIMITS}` };
    }
    if (displaced) changes.delete(displaced.id);
    changes.set(change.id, change);
    found.push(change);
    return judgement;
  };
  const verdicts = new Map(Array.from(judged, ([tool, judgement]) => [tool, verdictOf(tool, judgement)]));

  // A server that is still starting may list nothing, and that is not yet its first list.
  const isSettled = file.isSettled || (isWholeList && verdicts.size > 0);
  const isUpdated = pins.length > file.pins.length || found.length > 0 || isSettled !== file.isSettled;
  return {
    verdicts,
    found,
    updated: isUpdated ? { ...file, isSettled, pins, changes: [...changes.values()] } : undefined,
  };
}

// Returns a function that reserves room for one more entry, and says whether there was any.
function roomBeside(entries: readonly object[]): (entry: object, displaced?: object) => boolean {
  let count = entries.length;
  let bytes: number | undefined;
  return (entry, displaced) => {
    bytes ??= sizeOf(entries);
    const [moreEntries, moreBytes] = displaced ? [0, sizeOf(entry) - sizeOf(displaced)] : [1, sizeOf(entry)];
    if (count + moreEntries > MAX_ENTRIES || bytes + moreBytes > MAX_BYTES) return false;
    count += moreEntries;
    bytes += moreBytes;
    return true;
  };
}
