// The text of a proof: c2sp.org/tlog-proof@v1.
import { MAX_NOTE_BYTES } from "./note.js";
import { decodeBase64, decodeLines, FormatError, isTreeHash, parseCount, type SignedText } from "./text.js";
import type { TreeHash } from "./tree.js";

/** The parts of a proof, none of them yet to be trusted. */
export interface Proof {
  extra: Buffer;
  index: number;
  path: TreeHash[];
  note: string;
}

const HEADER = "c2sp.org/tlog-proof@v1";
// NFC can make a 16 MiB record three times as long in UTF-8, and base64 adds a third.
export const MAX_PROOF_BYTES = 65 * 2 ** 20 + MAX_NOTE_BYTES;
const MAX_PATH_LENGTH = 64;

/** Writes a proof. */
export function formatProof({ extra, index, path, note }: Proof): string {
  return [HEADER, `extra ${extra.toString("base64")}`, `index ${index}`, ...path, "", note].join("\n");
}

/** Reads a proof, or throws a `FormatError`. */
export function parseProof(input: SignedText): Proof {
  const text = decodeLines(input, MAX_PROOF_BYTES);
  if (!text.startsWith(`${HEADER}\n`)) throw new FormatError(`its first line is not ${HEADER}`);
  const blank = text.indexOf("\n\n");
  if (blank === -1) throw new FormatError("it has no blank line with a checkpoint after it");
  // One line too many is enough to show that a path is too long.
  const [, extraLine = "", indexLine = "", ...path] = text.slice(0, blank).split("\n", 3 + MAX_PATH_LENGTH + 1);

  if (!extraLine.startsWith("extra ")) throw new FormatError("its second line is not the extra line with the record");
  const extra = decodeBase64(extraLine.slice("extra ".length));
  if (extra === undefined) throw new FormatError("its extra line is not standard base64");
  if (!indexLine.startsWith("index ")) throw new FormatError("its third line is not the index line");
  const index = parseCount(indexLine.slice("index ".length), "index");
  const damaged = path.findIndex((line) => !isTreeHash(line));
  if (damaged !== -1) throw new FormatError(`its line ${damaged + 4} is not 32 bytes in standard base64`);
  return { extra, index, path, note: text.slice(blank + 2) };
}
