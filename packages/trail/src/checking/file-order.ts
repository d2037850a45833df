import { LinkOrder, type Piece, type Range, RangeBuilder, type RangeSettings } from "@audit-record/chain/internal";
import { type Batch, FRAME_SIZE } from "../framing/batch.js";
import { readBatches } from "../framing/read-batches.js";
import type { Input, Platform } from "../input/input.js";
import { checkBatch } from "./check-batch.js";

/** An input whose first record has been looked at. */
export interface OrderedFile extends Piece {
  input: Input;
}

const PEEK_SIZE = 4096;

/** Prepares to join files by their links. Files with no record are set apart, since no link places them. */
export async function orderFiles(
  inputs: readonly Input[],
  settings: RangeSettings,
  allowSegments: boolean,
  platform: Platform,
): Promise<{ order: LinkOrder<OrderedFile>; empty: Input[] }> {
  const builder = new RangeBuilder({ ...settings, keep: "nothing" });
  const checkFrame = ({ bytes, frames }: Batch, index: number): Range =>
    checkBatch({ bytes, frames: frames.subarray(index * FRAME_SIZE, (index + 1) * FRAME_SIZE) }, builder);
  const firstOf = async (input: Input): Promise<Piece["first"] | undefined> => {
    for await (const batch of readBatches(input, platform, { blockSize: PEEK_SIZE })) {
      // A frame may be a fault of the file and no record, such as NUL bytes before the first one.
      for (let index = 0; index < batch.frames.length / FRAME_SIZE; index++) {
        const [run] = checkFrame(batch, index).runs;
        if (run !== undefined) return run.first;
      }
    }
    return undefined;
  };
  const lastHashOf = async (input: Input): Promise<string | undefined> => {
    let hash: string | undefined;
    for await (const batch of readBatches(input, platform)) {
      const run = checkFrame(batch, batch.frames.length / FRAME_SIZE - 1).runs.at(-1);
      if (run !== undefined) hash = run.last.hash;
    }
    return hash;
  };

  const files: OrderedFile[] = [];
  const empty: Input[] = [];
  for (const given of inputs) {
    const { peeked, input } = given.once ? rewindable(given) : { peeked: given, input: given };
    const first = await firstOf(peeked);
    if (first === undefined) empty.push(input);
    else files.push({ input, first });
  }

  const endsOf = async (remaining: OrderedFile[]): Promise<(string | undefined)[]> => {
    const ends: (string | undefined)[] = [];
    for (const { input } of remaining) if (!input.once) ends.push(await lastHashOf(input));
    return ends;
  };
  return { order: new LinkOrder(files, allowSegments, endsOf), empty };
}

/** Lets a pipe be looked into, and then read from its start, by keeping what the look consumed. */
function rewindable(pipe: Input): { peeked: Input; input: Input } {
  const consumed: Uint8Array[] = [];
  const rest = (async function* (): AsyncGenerator<Uint8Array> {
    yield* pipe.open(1 << 16);
  })();
  async function* look(): AsyncGenerator<Uint8Array> {
    for (let next = await rest.next(); !next.done; next = await rest.next()) {
      consumed.push(next.value);
      yield next.value;
    }
  }
  async function* read(): AsyncGenerator<Uint8Array> {
    for (let chunk = consumed.shift(); chunk !== undefined; chunk = consumed.shift()) yield chunk;
    for (let next = await rest.next(); ; next = await rest.next()) {
      // A look that was abandoned may still have had a read under way.
      yield* consumed.splice(0);
      if (next.done) return;
      yield next.value;
    }
  }
  return { peeked: { ...pipe, open: look }, input: { ...pipe, open: read } };
}
