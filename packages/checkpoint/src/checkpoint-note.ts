// The text of a checkpoint (c2sp.org/tlog-checkpoint). It is a signed note that begins with three lines:
//
//   <the origin, which names the trail>
//   <the number of records>
//   <the root hash of their Merkle tree, in base64>
import { quote } from "@audit-record/core/internal";
import type { Signer, Verifier } from "./keys.js";
import { MAX_NOTE_BYTES, parseNote, signersOf, signNote } from "./note.js";
import { PROOF_HEADER } from "./proof-text.js";
import { bytesOf, FormatError, isTreeHash, parseCount, parseSignedText, type SignedText } from "./text.js";
import type { MerkleTree, TreeHash } from "./tree.js";

/** What a checkpoint states. */
export interface Checkpoint {
  origin: string;
  size: number;
  root: TreeHash;
  /** The whole signed note. */
  note: string;
}

/** Signs the tree as it stands, with the key's name as the origin. */
export function signCheckpoint(tree: MerkleTree, signer: Signer): string {
  return signNote(`${signer.name}\n${tree.size}\n${tree.root()}\n`, signer);
}

/** Reads a checkpoint that one of the keys signed for its own origin, or throws a `FormatError`. */
export function openCheckpoint(input: SignedText, keys: readonly Verifier[]): Checkpoint {
  return parseSignedText(bytesOf(input, MAX_NOTE_BYTES), (whole) => {
    const note = parseNote(whole);
    const signers = signersOf(note, keys);
    const stated = parseStatement(note.text);
    // A witness cosigns the checkpoints of many trails, so its key must not vouch for any of them here.
    if (!signers.some(({ name }) => name === stated.origin)) {
      throw new FormatError(`its origin is ${quote(stated.origin)}, but the key is for ${quote(signers[0]?.name)}`);
    }
    return { ...stated, note: whole };
  });
}

/** Reads a checkpoint without checking who signed it, or throws a `FormatError`. */
export function parseCheckpointUnverified(input: SignedText): Checkpoint {
  return parseSignedText(bytesOf(input, MAX_NOTE_BYTES), (whole) => ({
    ...parseStatement(parseNote(whole).text),
    note: whole,
  }));
}

// Lines after the third are extension lines. The signature covers them, but they mean nothing here.
function parseStatement(text: string): Omit<Checkpoint, "note"> {
  const lines = text.slice(0, -1).split("\n");
  if (lines[0] === PROOF_HEADER) throw new FormatError("it is a proof, not a checkpoint");
  if (lines.length < 3) throw new FormatError("it lacks one of the three lines origin, size and root hash");
  if (lines.includes("")) throw new FormatError("its text holds an empty line");
  const [origin, size, root] = lines as [string, string, string];
  const stated = { origin, size: parseCount(size, "size"), root };
  if (!isTreeHash(root)) throw new FormatError("its root hash is not 32 bytes in standard base64");
  return stated;
}
