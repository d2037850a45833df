import { pipeline } from "node:stream";
import { messageOf } from "@audit-record/core/internal";
import { unreadable } from "./io-error.js";
import type { Input } from "./sources.js";
import { describeWrongFormat } from "./wrong-format.js";

type Chunks = AsyncIterable<Uint8Array>;

const HEAD_LENGTH = 512;

/** An input as UTF-8 with no byte order mark, whether it is stored so, as UTF-16, or gzipped. */
export async function* readUtf8(input: Input, chunkSize: number, onBytes?: (count: number) => void): Chunks {
  try {
    let [head, chunks] = await peek(counted(input.open(chunkSize), onBytes));
    if (head[0] === 0x1f && head[1] === 0x8b) [head, chunks] = await peek(gunzip(chunks, chunkSize));

    const mark = head.toString("hex", 0, 4);
    if (mark.startsWith("efbbbf")) [head, chunks] = await peek(chunks, 3);
    else if (mark.startsWith("feff")) [head, chunks] = await peek(transcode(chunks, "utf-16be"));
    else if (mark.startsWith("fffe") && mark !== "fffe0000") [head, chunks] = await peek(transcode(chunks, "utf-16le"));

    const wrongFormat = describeWrongFormat(input.name, head.subarray(0, HEAD_LENGTH));
    for await (const chunk of chunks) {
      // Thrown in the loop, so that the file is closed.
      if (wrongFormat !== undefined) throw new Error(wrongFormat);
      yield chunk;
    }
  } catch (error) {
    throw unreadable(input.name === "-" ? "standard input" : input.name, error);
  }
}

async function* counted(chunks: Chunks | Iterable<Uint8Array>, onBytes?: (count: number) => void): Chunks {
  for await (const chunk of chunks) {
    if (!(chunk instanceof Uint8Array)) throw new Error("it gave something other than bytes");
    onBytes?.(chunk.length);
    yield chunk;
  }
}

/** The first bytes, and a stream that still begins with them, both less the first `skip`. */
async function peek(chunks: Chunks, skip = 0): Promise<[Buffer, Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_LENGTH + skip) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* replay(): Chunks {
    try {
      yield head.subarray(skip);
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return [head.subarray(skip), replay()];
}

async function* gunzip(chunks: Chunks, chunkSize: number): Chunks {
  const { createGunzip } = await import("node:zlib");
  const inflater = createGunzip({ chunkSize });
  let fed = 0;
  let lastData = 0;
  let readAll = (): void => {};
  const allRead = new Promise<void>((resolve) => {
    readAll = resolve;
  });
  async function* feed(): Chunks {
    try {
      for await (const chunk of chunks) {
        const last = chunk.findLastIndex((byte) => byte !== 0);
        if (last !== -1) lastData = fed + last + 1;
        fed += chunk.length;
        // Once zlib has stopped short, the rest is only looked at.
        if (!inflater.readableEnded) yield chunk;
      }
    } finally {
      readAll();
    }
  }
  // A failure destroys the inflater, and so reaches the loop.
  pipeline(feed(), inflater, () => {});
  try {
    yield* inflater.iterator({ destroyOnReturn: false });
    await allRead;
  } catch (error) {
    if (!String((error as NodeJS.ErrnoException).code).startsWith("Z_")) throw error;
    throw new Error(`its gzip data is damaged or cut short (${messageOf(error)})`);
  } finally {
    inflater.destroy();
  }
  // zlib takes a zero byte after a member for padding, and would skip any records behind it.
  if (lastData > inflater.bytesWritten) throw new Error("something follows the end of its gzip data");
}

async function* transcode(chunks: Chunks, encoding: "utf-16le" | "utf-16be"): Chunks {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (chunk?: Uint8Array): Buffer => {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw new Error("it begins as UTF-16, but is cut short or is not valid UTF-16 throughout");
    }
  };
  for await (const chunk of chunks) yield decode(chunk);
  yield decode();
}
