import type { Fields, Value } from "../wire/fields.js";
import { type HostLine, valueAt } from "./host-lines.js";
import { declaredRevision } from "./mirrored-headers.js";

/** One POST to the server, and the answers that it still owes. */
export class Exchange {
  readonly line: HostLine;
  readonly method: unknown;
  /** The revision that the message names for itself, as those of 2026-07-28 and later do. */
  readonly revision: string | undefined;
  /** Whether the bridge made the request itself. The host never sees its answer. */
  readonly isOwn: boolean;
  /** Resolves when nothing more is owed. It gives the `result` of the last answer, if that had one. */
  readonly finished: Promise<unknown>;
  readonly #abort = new AbortController();
  readonly #owed = new Map<string, Fields[]>();
  #resolve: (result: unknown) => void = () => {};

  constructor(line: HostLine, isOwn: boolean) {
    this.line = line;
    this.isOwn = isOwn;
    this.method = valueAt(line.message, "method");
    this.revision = declaredRevision(line.message);
    this.finished = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    for (const request of line.requests) {
      const key = keyOf(request.id?.at(-1));
      const sameId = this.#owed.get(key);
      if (sameId) sameId.push(request);
      else this.#owed.set(key, [request]);
    }
  }

  /** Ends this exchange's HTTP requests. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get owesAnswers(): boolean {
    return this.#owed.size > 0;
  }

  /** Marks the request with this id as answered or cancelled. Returns false if there is none. */
  settle(id: unknown, result?: unknown): boolean {
    if (typeof id === "object" && id !== null) return false;
    const key = keyOf(id as Value);
    const sameId = this.#owed.get(key);
    if (!sameId) return false;
    sameId.pop();
    if (sameId.length === 0) this.#owed.delete(key);
    if (!this.owesAnswers) this.#resolve(result);
    return true;
  }

  /** Finishes the exchange, and returns the requests that were never answered. */
  finish(): Fields[] {
    const unanswered = [...this.#owed.values()].flat();
    this.#owed.clear();
    this.#resolve(undefined);
    return unanswered;
  }

  abort(): void {
    this.#abort.abort();
  }
}

/** A scanned id and a parsed one get the same key. So do 4 and "4", which some servers confuse. */
function keyOf(id: Value | undefined): string {
  return String(typeof id === "object" && id !== null ? Number(id.numeral) : id);
}
