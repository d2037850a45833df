// The request of c2sp.org/tlog-witness, which the client writes and the server reads:
//
//   old <the size that the witness last cosigned>
//   <each hash of the consistency proof from that size, on a line of its own>
//   <a blank line>
//   <the checkpoint>
import { FormatError, isTreeHash, parseCount } from "@audit-record/checkpoint/internal";
import { decodeUtf8 } from "@audit-record/core/internal";

/** What a witness is asked to cosign. */
export interface AddRequest {
  oldSize: number;
  proof: readonly string[];
  note: string;
}

/** The largest request or answer. It has room for many signatures of post-quantum size. */
export const MAX_BODY_BYTES = 128 * 1024;
/** How long either side waits for the other. */
export const TIMEOUT_MS = 10_000;
const MAX_PROOF_LINES = 63;

/** The body of a request. */
export function formatRequest({ oldSize, proof, note }: AddRequest): string {
  return [`old ${oldSize}`, ...proof, "", note].join("\n");
}

/** Reads a request, leaving its checkpoint unread, or throws a `FormatError`. */
export function parseRequest(text: string): AddRequest {
  const blank = text.indexOf("\n\n");
  if (!text.startsWith("old ") || blank === -1) {
    throw new FormatError("it is not an old size, a proof, a blank line and a checkpoint");
  }
  const [size = "", ...proof] = text.slice("old ".length, blank).split("\n");
  if (proof.length > MAX_PROOF_LINES) throw new FormatError(`its proof has more than ${MAX_PROOF_LINES} lines`);
  if (!proof.every(isTreeHash)) throw new FormatError("a line of its proof is not 32 bytes in standard base64");
  return { oldSize: parseCount(size, "old size"), proof, note: text.slice(blank + 2) };
}

/** A body's text, or undefined if it passes the limit. Text that is not UTF-8 is read as empty. */
export async function readBody(chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<string | undefined> {
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > MAX_BODY_BYTES) return undefined;
    parts.push(chunk);
  }
  return decodeUtf8(Buffer.concat(parts)) ?? "";
}
