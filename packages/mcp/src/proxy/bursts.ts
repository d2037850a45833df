const INTERVAL_MS = 5;
const MAX_WAITING_BYTES = 64 * 1024;

/**
 * Does work in order: at once after a quiet spell, and else in a burst every few milliseconds. Between two messages
 * the processor's caches go cold, so recording each as it comes would cost more than forwarding it does.
 */
export class Bursts {
  #waiting: (() => void)[] = [];
  #bytes = 0;
  #timer: NodeJS.Timeout | undefined;

  /** Adds work that keeps `bytes` alive until it is done. */
  add(work: () => void, bytes: number): void {
    this.#waiting.push(work);
    this.#bytes += bytes;
    if (this.#timer === undefined) this.#tick();
    else if (this.#bytes >= MAX_WAITING_BYTES) this.flush();
  }

  /** Does all the waiting work now. */
  flush(): void {
    this.#bytes = 0;
    for (const work of this.#waiting.splice(0)) work();
  }

  #tick(): void {
    const busy = this.#waiting.length > 0;
    this.flush();
    this.#timer = busy ? setTimeout(() => this.#tick(), INTERVAL_MS) : undefined;
  }
}
