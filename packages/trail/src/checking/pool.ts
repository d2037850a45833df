import { type Range, RangeBuilder, type RangeSettings } from "@audit-record/chain/internal";
import type { Batch } from "../framing/batch.js";
import { BLOCK_SIZE } from "../framing/read-batches.js";
import type { Platform, Thread } from "../input/input.js";
import { checkBatch } from "./check-batch.js";

// A thread takes as long to start as this much input takes to check.
const BYTES_BEFORE_THREADS = 2 << 20;
const MIN_BYTES_FOR_WORKER = 16_384;
// A worker with this many batches to check is given no more.
const BACKLOG = 4;
// Reading stops while this many results for each thread wait behind one that is not ready.
const WAITING_PER_THREAD = 12;

interface Result {
  range?: Range;
  ready?: Promise<unknown>;
}

/** Checks batches on this thread and, once the input proves long, on workers too. */
export class Pool {
  private readonly builder: RangeBuilder;
  private readonly workers: Thread[] = [];
  private bytesSeen = 0;

  constructor(
    private readonly settings: RangeSettings,
    private readonly threads: number,
    private readonly platform: Platform,
  ) {
    this.builder = new RangeBuilder(settings);
  }

  /** Each batch's range, in order. */
  async *check(batches: AsyncIterable<Batch>, fromStore: boolean): AsyncGenerator<Range> {
    const results: Result[] = [];
    for await (const batch of batches) {
      results.push(this.start(batch, fromStore));
      while (results[0]?.range !== undefined || results.length > WAITING_PER_THREAD * (this.workers.length + 1)) {
        yield await finish(results.shift() as Result);
      }
    }
    for (const result of results) yield await finish(result);
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }

  private start(batch: Batch, fromStore: boolean): Result {
    const worker = this.chooseWorker(batch);
    if (worker === undefined) return { range: checkBatch(batch, this.builder, fromStore) };
    const result: Result = {};
    result.ready = worker.check(batch, fromStore).then((range) => Object.assign(result, { range }));
    // The promise is awaited only in its turn, and must not count as unhandled if it fails before that.
    result.ready.catch(() => {});
    return result;
  }

  private chooseWorker({ bytes }: Batch): Thread | undefined {
    this.bytesSeen += bytes.length;
    // A tiny batch is not worth a message to a worker.
    if (bytes.length < MIN_BYTES_FOR_WORKER) return undefined;
    // A huge record stays on this thread, so that only one thread ever holds one.
    if (this.bytesSeen < BYTES_BEFORE_THREADS || bytes.length > 2 * BLOCK_SIZE) return undefined;
    const free = this.workers.find((worker) => worker.backlog < BACKLOG);
    if (free !== undefined || this.workers.length + 1 >= this.threads || !this.platform.startThread) return free;
    this.workers.push(this.platform.startThread(this.settings));
    return this.workers.at(-1);
  }
}

async function finish(result: Result): Promise<Range> {
  await result.ready;
  return result.range as Range;
}
