const SHOWN_IN_FULL = 10;

/**
 * Passes on the first ten notices of each kind, and then the 100th, the 1,000th and so on, so that a peer cannot fill
 * a log. A kind is a fixed text, so the table of counts stays small.
 */
export class NoticeLimiter {
  readonly #show: (text: string) => void;
  readonly #counts = new Map<string, number>();

  constructor(show: (text: string) => void) {
    this.#show = show;
  }

  /** Counts a notice, and shows it after `place` if its turn has come. */
  add(kind: string, place = ""): void {
    const count = (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, count);
    if (count <= SHOWN_IN_FULL) this.#show(place + kind);
    else if (/^10+$/.test(String(count))) this.#show(`${place}${kind} (${count} times so far)`);
  }

  /** Shows the total of each kind of which some notices were left out, and starts counting afresh. */
  showTotals(): void {
    for (const [kind, count] of this.#counts) if (count > SHOWN_IN_FULL) this.#show(`${kind} (${count} times in all)`);
    this.#counts.clear();
  }
}
