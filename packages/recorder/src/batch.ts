import { linkRecord } from "@audit-record/chain/internal";
import type { Entry } from "./entry.js";
import type { Batch, Damage, SealedRecord } from "./store.js";

/** What a batch needs from the queue that it came from. */
export interface BatchOwner {
  gapFor(damage: Damage, time: string | undefined): Entry;
  onDurable(entry: Entry): void;
}

/** The entries of one append, through however many attempts it takes. */
export class PendingBatch implements Batch {
  readonly #owner: BatchOwner;
  #entries: Entry[];
  #sealed: Entry[] = [];
  #damageGap: { key: string; entry: Entry } | undefined;
  #withdrawn = false;

  constructor(entries: Entry[], owner: BatchOwner) {
    this.#entries = entries;
    this.#owner = owner;
  }

  /** The entries that are not yet confirmed. */
  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get inDoubt(): string[] {
    return this.#sealed.map(({ eventId }) => eventId);
  }

  confirm(eventIds: Iterable<string>): void {
    const confirmed = new Set(eventIds);
    const isOpen = ({ eventId }: Entry): boolean => !confirmed.has(eventId);
    for (const entry of this.#sealed) if (!isOpen(entry)) this.#owner.onDurable(entry);
    this.#sealed = this.#sealed.filter(isOpen);
    this.#entries = this.#entries.filter(isOpen);
    if (this.#damageGap && !isOpen(this.#damageGap.entry)) this.#damageGap = undefined;
  }

  seal(previousHash: string | null, damage?: Damage): SealedRecord[] {
    if (this.#withdrawn) this.#sealed = [];
    else if (damage === undefined) this.#sealed = this.#entries;
    else this.#sealed = [this.#gapFor(damage, previousHash), ...this.#entries];
    let previous = previousHash;
    return this.#sealed.map(({ eventId, prepared }) => {
      const { hash, line } = linkRecord(prepared, previous);
      previous = hash;
      return { eventId, hash, line };
    });
  }

  /** Confirms all that was last sealed. */
  complete(): void {
    for (const entry of this.#sealed) this.#owner.onDurable(entry);
    if (this.#sealed.length > 0) this.#entries = [];
    this.#sealed = [];
  }

  /** A store that wakes after the recorder has closed gets nothing more to write: those events were called lost. */
  withdraw(): void {
    this.#withdrawn = true;
  }

  // Each attempt meets the same damage, which is reported once.
  #gapFor(damage: Damage, previousHash: string | null): Entry {
    const key = `${damage.cause} ${previousHash}`;
    const time = this.#entries[0]?.occurredAt;
    if (this.#damageGap?.key !== key) this.#damageGap = { key, entry: this.#owner.gapFor(damage, time) };
    return this.#damageGap.entry;
  }
}
