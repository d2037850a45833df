import type { Anchor } from "@audit-record/chain";
import { checkpointAnchor } from "@audit-record/checkpoint";
import { checkOneStdin, type Invocation } from "../io.js";
import { readCheckpoint } from "./read-file.js";

/** The options by which `verify` takes checkpoints. */
interface AnchorFlags {
  checkpoint?: string[];
  key?: string[];
}

/** Holds a trail to the checkpoints that were given. */
export async function readAnchors(
  io: Invocation,
  sources: string[],
  { checkpoint, key }: AnchorFlags,
): Promise<Anchor[]> {
  if (key === undefined)
    throw new Error("--checkpoint needs --key, the verifier key that keygen printed: anyone can write a note.");
  if (checkpoint === undefined)
    throw new Error("--key needs --checkpoint: without one, there is no signature to check.");
  checkOneStdin([...sources, ...checkpoint]);
  const notes = [];
  for (const file of checkpoint) notes.push(await readCheckpoint(io, file));
  return [checkpointAnchor(notes, { verifierKey: key })];
}
