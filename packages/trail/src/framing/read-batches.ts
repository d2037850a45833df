import { readUtf8 } from "../input/decode.js";
import type { Input } from "../input/sources.js";
import type { Batch } from "./batch.js";
import { Framer } from "./framer.js";

export const BLOCK_SIZE = 1 << 19;

/** An input's records, in batches. */
export async function* readBatches(
  input: Input,
  blockSize: number = BLOCK_SIZE,
  onBytes?: (count: number) => void,
): AsyncGenerator<Batch> {
  const framer = new Framer(blockSize);
  for await (const chunk of readUtf8(input, blockSize, onBytes)) yield* framer.push(chunk);
  yield* framer.end();
}
