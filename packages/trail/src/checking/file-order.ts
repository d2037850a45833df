import { LinkOrder, type Piece, type Range, RangeBuilder, type RangeSettings } from "@audit-record/chain/internal";
import { type Batch, FRAME_SIZE } from "../framing/batch.js";
import { readBatches } from "../framing/read-batches.js";
import type { Input } from "../input/sources.js";
import { checkBatch } from "./check-batch.js";

/** An input whose first record has been looked at. */
export interface OrderedFile extends Piece {
  input: Input;
}

const PEEK_SIZE = 4096;

/** Prepares to join files by their links. Those with no record are set apart, as they have no place. */
export async function orderFiles(
  inputs: readonly Input[],
  settings: RangeSettings,
  allowSegments: boolean,
): Promise<{ order: LinkOrder<OrderedFile>; empty: Input[] }> {
  const builder = new RangeBuilder({ ...settings, keep: "nothing" });
  const check = ({ bytes, frames }: Batch, from: number, to?: number): Range =>
    checkBatch({ bytes, frames: frames.subarray(from, to) }, builder);

  const files: OrderedFile[] = [];
  const empty: Input[] = [];
  for (const given of inputs) {
    const { peeked, input } = given.once ? rewindable(given) : { peeked: given, input: given };
    let first: Piece["first"] | undefined;
    for await (const batch of readBatches(peeked, PEEK_SIZE)) {
      first = check(batch, 0, FRAME_SIZE).runs[0]?.first;
      break;
    }
    if (first === undefined) empty.push(input);
    else files.push({ input, first });
  }

  const endsOf = async (left: OrderedFile[]): Promise<(string | undefined)[]> => {
    const ends = new Map<Input, string | undefined>();
    for (const { input } of left.filter((file) => !file.input.once)) {
      for await (const batch of readBatches(input)) ends.set(input, check(batch, -FRAME_SIZE).runs.at(-1)?.last.hash);
    }
    return [...ends.values()];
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
