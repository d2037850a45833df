import { Worker } from "node:worker_threads";
import type { Range, RangeSettings } from "@audit-record/chain/internal";
import { AuditRecordError } from "@audit-record/core";
import { messageOf } from "@audit-record/core/internal";
import type { Batch } from "./framing/batch.js";
import type { Thread } from "./input/input.js";

interface Job {
  memory: Uint8Array;
  resolve(range: Range): void;
  reject(error: unknown): void;
}

/** A worker that checks batches in the order given. This file stays beside `worker.js`, in a bundle too. */
export class CheckingThread implements Thread {
  private readonly worker: Worker;
  private readonly jobs: Job[] = [];
  /** Shared memory is reused: a fresh buffer for each batch would cost a page fault for every few records. */
  private readonly spareMemory: Uint8Array[] = [];
  private failure: AuditRecordError | undefined;

  constructor(settings: RangeSettings) {
    this.worker = new Worker(new URL("./worker.js", import.meta.url), { workerData: settings, execArgv: [] });
    this.worker.on("message", (range: Range) => {
      const job = this.jobs.shift() as Job;
      this.spareMemory.push(job.memory);
      job.resolve(range);
    });
    this.worker.on("error", (cause) => this.fail(cause));
    this.worker.on("exit", () => this.fail("it ended early"));
  }

  get backlog(): number {
    return this.jobs.length;
  }

  check({ bytes, frames }: Batch, fromStore: boolean): Promise<Range> {
    if (this.failure !== undefined) return Promise.reject(this.failure);
    let memory = this.spareMemory.pop();
    if (memory === undefined || memory.length < bytes.length)
      memory = new Uint8Array(new SharedArrayBuffer(2 * bytes.length));
    memory.set(bytes);
    this.worker.postMessage({ bytes: memory, frames, fromStore });
    return new Promise((resolve, reject) => this.jobs.push({ memory, resolve, reject }));
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  private fail(cause: unknown): void {
    const message = `A verifying thread failed: ${messageOf(cause)}. Set \`threads\` to 1 to use none.`;
    this.failure ??= new AuditRecordError("thread-failed", message, { cause });
    for (const job of this.jobs.splice(0)) job.reject(this.failure);
  }
}
