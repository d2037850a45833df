import type { Range, RangeReader, RangeSettings } from "@audit-record/chain/internal";
import { BLOCK_SIZE, readBatches } from "../framing/read-batches.js";
import type { Input } from "../input/sources.js";
import { orderFiles } from "./file-order.js";
import { Pool } from "./pool.js";

/** How far reading has come. */
export interface Progress {
  records: number;
  /** As stored, so compressed where the file is. */
  bytes: number;
  /** Absent if a source has no known size. */
  totalBytes: number | undefined;
}

export interface ReaderOptions {
  threads: number;
  /** The hash that the first file links to. */
  start: string | null;
  allowSegments: boolean;
  /** The caller follows the links itself, so the files need no order. */
  anyOrder: boolean;
  onProgress: ((progress: Progress) => void) | undefined;
}

/** Reads inputs in the order of their links, as checked ranges. */
export class TrailReader implements RangeReader {
  readonly repeatable: boolean;
  /** The order of the first reading, which any other follows. */
  private readonly ordered: Input[] = [];
  private lastHash: string | null | undefined;

  constructor(
    private readonly inputs: readonly Input[],
    private readonly options: ReaderOptions,
  ) {
    this.repeatable = inputs.every((input) => !input.once);
    this.lastHash = options.start;
  }

  get files(): string[] {
    return this.ordered.map((input) => input.name);
  }

  async *read(settings: RangeSettings): AsyncGenerator<Range> {
    const totalBytes = this.inputs.reduce((total, { size = Number.NaN }) => total + size, 0) || undefined;
    const progress: Progress = { records: 0, bytes: 0, totalBytes };
    const countBytes = (count: number): void => {
      progress.bytes += count;
    };
    const pool = new Pool(settings, this.options.threads);
    try {
      const isFirstReading = this.ordered.length === 0;
      for await (const input of isFirstReading ? this.chooseInputs(settings) : this.ordered) {
        if (isFirstReading) this.ordered.push(input);
        for await (const range of pool.check(readBatches(input, BLOCK_SIZE, countBytes))) {
          const lastRun = range.runs.at(-1);
          if (lastRun !== undefined) this.lastHash = lastRun.last.hash;
          progress.records += range.lines.length;
          this.options.onProgress?.({ ...progress });
          yield { ...range, file: input.name };
        }
      }
    } finally {
      await pool.close();
    }
  }

  /** Each input is chosen once the one before has been read to its last hash. */
  private async *chooseInputs(settings: RangeSettings): AsyncGenerator<Input> {
    if (this.inputs.length === 1 || this.options.anyOrder) return yield* this.inputs;
    const { order, empty } = await orderFiles(this.inputs, settings, this.options.allowSegments);
    for (let file = await order.next(this.lastHash); file; file = await order.next(this.lastHash)) yield file.input;
    yield* empty;
  }
}
