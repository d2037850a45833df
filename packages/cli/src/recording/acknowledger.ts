import type { Receipt } from "@audit-record/recorder";
import type { Invocation } from "../io.js";
import { print } from "../output.js";

// Well inside the recorder's own limits, so that it never drops an event.
const MOST_EVENTS = 8192;
const MOST_BYTES = 16 * 1024 * 1024;

/** An event that the recorder took, and where it was in the input. */
export interface Accepted {
  receipt: Receipt;
  number: number;
  size: number;
}

/** Prints ids in the input's order as their records become durable, and holds the input back while too many wait. */
export class Acknowledger {
  readonly #io: Invocation;
  readonly #timeoutMs: number;
  readonly #onStall: () => void;
  readonly #groups: { done: Promise<void>; events: number; bytes: number }[] = [];
  #last: Promise<void> = Promise.resolve();
  #events = 0;
  #bytes = 0;
  /** The line of the first event that was not acknowledged, once that is certain. */
  firstUnrecorded: number | undefined;
  /** Why ids could not be printed, which is no reason to stop recording. */
  outputError: unknown;

  /** `onStall` is called when the oldest event has waited `timeoutMs`. It must close the recorder. */
  constructor(io: Invocation, timeoutMs: number, onStall: () => void) {
    this.#timeoutMs = Math.min(timeoutMs, 2 ** 31 - 1);
    this.#io = io;
    this.#onStall = onStall;
  }

  /** Resolves when there is room for more. */
  async add(accepted: Accepted[]): Promise<void> {
    if (accepted.length === 0) return;
    const bytes = accepted.reduce((sum, { size }) => sum + size, 0);
    this.#last = this.#last.then(() => this.#acknowledge(accepted));
    this.#groups.push({ done: this.#last, events: accepted.length, bytes });
    this.#events += accepted.length;
    this.#bytes += bytes;
    while (this.#events > MOST_EVENTS || this.#bytes > MOST_BYTES) {
      const oldest = this.#groups.shift();
      if (oldest === undefined) return;
      await oldest.done;
      this.#events -= oldest.events;
      this.#bytes -= oldest.bytes;
    }
  }

  /** Resolves when every id is printed, or never will be. */
  finished(): Promise<void> {
    return this.#last;
  }

  async #acknowledge(accepted: Accepted[]): Promise<void> {
    const timer = setTimeout(this.#onStall, this.#timeoutMs);
    // Records become durable in order, so the last speaks for all.
    const allDurable = await accepted.at(-1)?.receipt.durable();
    clearTimeout(timer);
    let ids = "";
    for (const { receipt, number } of accepted) {
      if (allDurable || (await receipt.durable())) ids += `${receipt.eventId}\n`;
      else this.firstUnrecorded ??= number;
    }
    await print(this.#io, ids).catch((error) => {
      this.outputError ??= error;
    });
  }
}
