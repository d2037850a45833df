import type { Readable, Writable } from "node:stream";
import { setImmediate, setTimeout } from "node:timers/promises";

/** More than a kernel holds in a pipe, so all that a dead writer left behind. */
const LEFTOVER_BYTES = 4 * 1024 * 1024;

/** Copies bytes unchanged from one stream to another, at the reader's pace, and shows each chunk to an observer. */
export class Relay {
  /** Settles when the source has no more to give. */
  readonly ended: Promise<void>;
  readonly #source: Readable;
  readonly #sink: Writable;
  /** How much may wait in memory for a slow reader, beyond the sink's own buffer. */
  #allowance = 0;
  #broken = false;
  #held = false;

  /** If `observe` returns a promise, no more is read until it resolves. */
  constructor(source: Readable, sink: Writable, observe: (chunk: Buffer) => Promise<void> | undefined) {
    this.#source = source;
    this.#sink = sink;
    this.ended = new Promise((resolve) => {
      for (const event of ["end", "close", "error"]) source.on(event, () => resolve());
    });
    source.on("data", (chunk: Buffer) => {
      // Forwarding comes first, so that the peer works while we record.
      if (!this.#broken) sink.write(chunk);
      const hold = observe(chunk);
      this.#regulate(hold !== undefined);
      void hold?.then(() => this.#regulate(false));
    });
    sink.on("drain", () => this.#regulate(this.#held));
    sink.on("error", () => {
      // The reader has gone. The writer should find that out as it would without us.
      this.#broken = true;
      source.destroy();
    });
  }

  /**
   * Takes in what a writer that has exited left in its pipe, however slow the reader, and stops. A process that it
   * started may hold the pipe open for ever, so the end is awaited only for `graceMs`.
   */
  async drain(graceMs: number): Promise<void> {
    this.#allowance = LEFTOVER_BYTES;
    this.#source.resume();
    const timer = new AbortController();
    // After a stall, timers run before waiting input is read.
    const grace = setTimeout(graceMs, undefined, { signal: timer.signal }).then(() => setImmediate());
    await Promise.race([this.ended, grace]);
    timer.abort();
    this.#source.destroy();
  }

  /** Settles when the reader has been handed every byte, or has gone. */
  delivered(): Promise<void> {
    if (this.#broken || this.#sink.writableLength === 0) return Promise.resolve();
    return new Promise((resolve) => {
      this.#sink.once("error", () => resolve());
      if (this.#sink.writableEnded) this.#sink.once("finish", resolve);
      else this.#sink.write("", () => resolve());
    });
  }

  #regulate(held: boolean): void {
    this.#held = held;
    const full = this.#sink.writableNeedDrain && this.#sink.writableLength > this.#allowance;
    if (held || full) this.#source.pause();
    else this.#source.resume();
  }
}
