import { decodeUtf8 } from "@audit-record/core/internal";
import { concatBytes } from "../framing/bytes.js";
import { readUtf8 } from "../input/decode.js";
import { cannotRead } from "../input/input.js";
import { describeWrongFormat } from "../input/wrong-format.js";
import { FileOpener } from "./files.js";
import { NODE } from "./platform.js";

const MAX_BYTES = 1 << 20;

/** A small file's text, such as a manifest's, in any encoding that a trail may have. */
export async function readText(path: string): Promise<string> {
  const refuse = (head: Uint8Array): string | undefined => describeWrongFormat(path, head);
  let bytes: Uint8Array = new Uint8Array(0);
  for await (const chunk of readUtf8(new FileOpener().input(path), NODE, { chunkSize: 65_536, refuse })) {
    bytes = concatBytes(bytes, chunk);
    if (bytes.length > MAX_BYTES) throw cannotRead(path, undefined, "it is over the limit of 1 MiB");
  }
  const text = decodeUtf8(bytes);
  if (text === undefined) throw cannotRead(path, undefined, "it is not UTF-8");
  return text;
}
