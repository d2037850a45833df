// The text of a checkpoint: c2sp.org/tlog-checkpoint.
import { quote } from "@audit-record/core/internal";
import type { Signer, Verifier } from "./keys.js";
import { parseNote, signersOf, signNote } from "./note.js";
import { FormatError, isTreeHash, parseCount, type SignedText } from "./text.js";
import type { Tree, TreeHash } from "./tree.js";

/** What a checkpoint states. */
export interface Checkpoint {
  origin: string;
  size: number;
  root: TreeHash;
  /** The whole signed note. */
  note: string;
}

/** Signs the tree as it stands, with the key's name as the origin. */
export function signCheckpoint(tree: Tree, signer: Signer): string {
  return signNote(`${signer.name}\n${tree.size}\n${tree.root()}\n`, signer);
}

/** Reads a checkpoint that one of the keys signed for its own origin, or throws a `FormatError`. */
export function openCheckpoint(input: SignedText, keys: readonly Verifier[]): Checkpoint {
  const note = parseNote(input);
  const signers = signersOf(note, keys);
  const stated = parseText(note.text);
  // A witness cosigns the checkpoints of many trails, so its key must not vouch for any of them here.
  if (!signers.some(({ name }) => name === stated.origin)) {
    throw new FormatError(`its origin is ${quote(stated.origin)}, but the key is for ${quote(signers[0]?.name)}`);
  }
  return { ...stated, note: note.whole };
}

/** Reads a checkpoint without checking who signed it, or throws a `FormatError`. */
export function parseCheckpoint(input: SignedText): Checkpoint {
  const note = parseNote(input);
  return { ...parseText(note.text), note: note.whole };
}

// Lines after the third are extensions: signed, opaque and ignored.
function parseText(text: string): Omit<Checkpoint, "note"> {
  const lines = text.slice(0, -1).split("\n");
  if (lines[0] === "c2sp.org/tlog-proof@v1") throw new FormatError("it is a proof, not a checkpoint");
  if (lines.length < 3) throw new FormatError("it lacks one of the three lines origin, size and root hash");
  if (lines.includes("")) throw new FormatError("its text holds an empty line");
  const [origin, size, root] = lines as [string, string, string];
  const stated = { origin, size: parseCount(size, "size"), root };
  if (!isTreeHash(root)) throw new FormatError("its root hash is not 32 bytes in standard base64");
  return stated;
}
