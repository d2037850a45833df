const IN_FULL = 10;

/**
 * Passes on the first ten reports of each kind, and then the 100th, 1,000th and so on, so that a peer cannot fill a
 * log. Kinds are fixed texts, which bounds their number.
 */
export class ThrottledReports {
  readonly #report: (text: string) => void;
  readonly #counts = new Map<string, number>();

  constructor(report: (text: string) => void) {
    this.#report = report;
  }

  add(kind: string, place = ""): void {
    const count = (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, count);
    if (count <= IN_FULL) this.#report(place + kind);
    else if (/^10+$/.test(String(count))) this.#report(`${place}${kind} (${count} times so far)`);
  }

  /** Gives the total of each kind that was not reported in full. */
  finish(): void {
    for (const [kind, count] of this.#counts) if (count > IN_FULL) this.#report(`${kind} (${count} times in all)`);
    this.#counts.clear();
  }
}
