import { readUtf8 } from "./decode.js";
import { unreadable } from "./io-error.js";
import { fileInput } from "./sources.js";

const MAX_BYTES = 1 << 20;

/** A small file's text, such as a manifest's, in any encoding that a trail may have. */
export async function readText(path: string): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of readUtf8(fileInput(path), MAX_BYTES)) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_BYTES) throw unreadable(path, new Error("it is over the limit of 1 MiB"));
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw unreadable(path, new Error("it is not UTF-8"));
  }
}
