import { createReadStream } from "node:fs";
import { MAX_NOTE_BYTES } from "@audit-record/checkpoint/internal";
import { unreadable } from "@audit-record/trail/internal";
import type { Invocation } from "../io.js";

const MAX_KEY_BYTES = 16_384;

/** A checkpoint's bytes, under the name that findings will carry. */
export async function readCheckpoint(io: Invocation, file: string): Promise<{ file: string; text: Uint8Array }> {
  return { file, text: await readBounded(io, file, MAX_NOTE_BYTES) };
}

/** A private key's text. Its syntax is left to the library, whose messages never quote it. */
export async function readSigningKey(io: Invocation, file: string): Promise<string> {
  const bytes = await readBounded(io, file, MAX_KEY_BYTES);
  // Windows PowerShell saves text as UTF-16.
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
}

/** A file, a pipe or `-`. It stops just past the limit, which is enough for the parser to refuse it. */
export async function readBounded(io: Invocation, file: string, limit: number): Promise<Buffer> {
  if (file.includes("PRIVATE+KEY+")) throw new Error("A private key was given where the name of a file is needed.");
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of file === "-" ? io.stdin : createReadStream(file)) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > limit) break;
    }
  } catch (error) {
    throw unreadable(file, error);
  }
  return Buffer.concat(chunks);
}
