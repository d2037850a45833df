import { type Range, RangeBuilder, type RangeSettings } from "@audit-record/chain/internal";
import { CheckingThread } from "../checking-thread.js";
import type { Batch } from "../framing/batch.js";
import { BLOCK_SIZE } from "../framing/read-batches.js";
import { checkBatch } from "./check-batch.js";

// A thread takes as long to start as this much input takes to check.
const BYTES_BEFORE_THREADS = 2 << 20;
const BACKLOG = 4;
const WAITING_PER_THREAD = 12;

interface Result {
  range?: Range;
  ready?: Promise<unknown>;
}

/** Checks batches on this thread and, once the input proves long, on workers too. */
export class Pool {
  private readonly builder: RangeBuilder;
  private readonly workers: CheckingThread[] = [];
  private bytesSeen = 0;

  constructor(
    private readonly settings: RangeSettings,
    private readonly threads: number,
  ) {
    this.builder = new RangeBuilder(settings);
  }

  /** Each batch's range, in order. */
  async *check(batches: AsyncIterable<Batch>): AsyncGenerator<Range> {
    const results: Result[] = [];
    for await (const batch of batches) {
      results.push(this.start(batch));
      while (results[0]?.range !== undefined || results.length > WAITING_PER_THREAD * (this.workers.length + 1)) {
        yield await finish(results.shift() as Result);
      }
    }
    for (const result of results) yield await finish(result);
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }

  private start(batch: Batch): Result {
    const worker = this.chooseWorker(batch);
    if (worker === undefined) return { range: checkBatch(batch, this.builder) };
    const result: Result = {};
    result.ready = worker.check(batch).then((range) => Object.assign(result, { range }));
    // It is awaited in its turn, which may come after it fails.
    result.ready.catch(() => {});
    return result;
  }

  private chooseWorker({ bytes }: Batch): CheckingThread | undefined {
    this.bytesSeen += bytes.length;
    // A huge record stays here, so that only one thread ever holds one.
    if (this.bytesSeen < BYTES_BEFORE_THREADS || bytes.length > 2 * BLOCK_SIZE) return undefined;
    const free = this.workers.find((worker) => worker.backlog < BACKLOG);
    if (free !== undefined || this.workers.length + 1 >= this.threads) return free;
    this.workers.push(new CheckingThread(this.settings));
    return this.workers.at(-1);
  }
}

async function finish(result: Result): Promise<Range> {
  await result.ready;
  return result.range as Range;
}
