import type { Readable, Writable } from "node:stream";
import { setImmediate, setTimeout } from "node:timers/promises";

/** More than any kernel holds in a pipe, and so more than a writer can have left there when it exited. */
const LEFTOVER_BYTES = 4 * 1024 * 1024;

/** Sees each chunk that a {@link Relay} copies. */
export interface RelayHooks {
  /** Whether chunks are kept from the reader, which then gets only what is given to `send`. */
  withholds?: boolean;
  /** Called before the reader can see any byte of the chunk. */
  beforeForward?(chunk: Buffer): void;
  /** Called once the chunk is on its way. If it returns a promise, no more is read until that resolves. */
  afterForward(chunk: Buffer): Promise<unknown> | undefined;
}

/** Copies bytes unchanged from one stream to another, at the reader's pace. */
export class Relay {
  /** Resolves when the source has ended, closed or failed. */
  readonly ended: Promise<void>;
  readonly #source: Readable;
  readonly #sink: Writable;
  /** How many bytes may wait in memory for a slow reader, beyond the sink's own buffer. */
  #extraBuffer = 0;
  #hasEnded = false;
  #readerGone = false;
  #heldByHook = false;

  constructor(source: Readable, sink: Writable, hooks: RelayHooks) {
    this.#source = source;
    this.#sink = sink;
    this.ended = new Promise((resolve) => {
      for (const event of ["end", "close", "error"]) {
        source.on(event, () => {
          this.#hasEnded = true;
          resolve();
        });
      }
    });
    source.on("data", (chunk: Buffer) => {
      hooks.beforeForward?.(chunk);
      if (!hooks.withholds && !this.#readerGone) sink.write(chunk);
      const hold = hooks.afterForward(chunk);
      this.#pauseOrResume(hold !== undefined);
      void hold?.then(() => this.#pauseOrResume(false));
    });
    sink.on("drain", () => this.#pauseOrResume(this.#heldByHook));
    sink.on("error", () => {
      // The reader has gone. Closing the source gives the writer the broken pipe that it would get without us.
      this.#readerGone = true;
      source.destroy();
    });
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** Whether the sink's reader is known to have closed its end. */
  get readerGone(): boolean {
    return this.#readerGone;
  }

  /** Gives the reader bytes in place of those that were withheld. */
  send(bytes: Buffer | string): void {
    if (!this.#readerGone && this.#sink.writable) this.#sink.write(bytes);
  }

  /** Writes no bytes, which fails as any write does if the reader has gone. `readerGone` shows that a moment later. */
  probeReader(): void {
    if (this.#sink.writable && this.#sink.writableLength === 0) this.#sink.write("");
  }

  /**
   * Reads what a writer that has exited left in its pipe, however slow the reader is, and then stops. A process that
   * the writer started may hold the pipe open for ever, so this waits for the pipe's end for `graceMs` at most.
   */
  async readLeftovers(graceMs: number): Promise<void> {
    this.#extraBuffer = LEFTOVER_BYTES;
    this.#source.resume();
    const timer = new AbortController();
    // After a stall, Node.js runs timers before it reads waiting input, so one more turn of the loop is allowed.
    const grace = setTimeout(graceMs, undefined, { signal: timer.signal }).then(() => setImmediate());
    await Promise.race([this.ended, grace]);
    timer.abort();
    this.#source.destroy();
  }

  /** Resolves when the reader has been handed every byte, or has gone. */
  delivered(): Promise<void> {
    if (this.#readerGone || this.#sink.writableLength === 0) return Promise.resolve();
    return new Promise((resolve) => {
      this.#sink.once("error", () => resolve());
      if (this.#sink.writableEnded) this.#sink.once("finish", resolve);
      else this.#sink.write("", () => resolve());
    });
  }

  #pauseOrResume(heldByHook: boolean): void {
    this.#heldByHook = heldByHook;
    const sinkIsFull = this.#sink.writableNeedDrain && this.#sink.writableLength > this.#extraBuffer;
    if (heldByHook || sinkIsFull) this.#source.pause();
    else this.#source.resume();
  }
}
