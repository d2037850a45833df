// Holds rows that later records may still add to, in bounded memory.
//
// A row first waits in a queue, which keeps the trail's order. If it is still open when it reaches the front of a full
// queue, it is set aside, so that one call that hangs does not hold up the rest. It then leaves as soon as it is
// complete. Only when too many are set aside does a row leave while it is open.

/** How many rows a buffer holds. */
export interface BufferLimits {
  queued: number;
  setAside: number;
}

interface BufferOptions<Row> {
  /** Whether a later record is expected to complete the row. */
  isOpen(row: Row): boolean;
  /** Takes each row once, when it leaves. */
  onRow(row: Row): void;
  limits?: BufferLimits | undefined;
}

interface Entry<Row> {
  key: string | null;
  row: Row;
  length: number;
}

// A proxy keeps at most 30,000 calls in flight.
const LIMITS: BufferLimits = { queued: 10_000, setAside: 30_000 };
/** The mean length of a row as JSON that the limits allow for. Fewer rows are held if they are longer. */
const ROW_LENGTH = 800;

/** Rows by key, which leave in the order they came unless they stay open for long. */
export class RowBuffer<Row extends object> {
  /** How many rows had to leave while they were open. */
  abandoned = 0;
  readonly #options: BufferOptions<Row>;
  readonly #byKey = new Map<string | null, Entry<Row>>();
  readonly #queued: Shelf<Row>;
  readonly #setAside: Shelf<Row>;

  constructor(options: BufferOptions<Row>) {
    const { queued, setAside } = options.limits ?? LIMITS;
    this.#options = options;
    this.#queued = new Shelf(queued);
    this.#setAside = new Shelf(setAside);
  }

  get(key: string): Row | undefined {
    return this.#byKey.get(key)?.row;
  }

  /** Adds a row. It takes over the key from any earlier row that has it. */
  add(key: string | null, row: Row): void {
    const json = JSON.stringify([key, row]);
    // The row is copied, since a slice of a string keeps its whole batch of records in memory.
    const [ownKey, ownRow] = JSON.parse(json) as [string | null, Row];
    const entry = { key: ownKey, row: ownRow, length: json.length };
    this.#byKey.set(ownKey, entry);
    this.#queued.add(entry);
    this.#makeRoom();
  }

  /** Changes fields of the row that has this key. */
  update(key: string, changes: Partial<Row>): void {
    const entry = this.#byKey.get(key);
    if (entry === undefined) return;
    const shelf = this.#queued.entries.has(entry) ? this.#queued : this.#setAside;
    const replaced = Object.keys(changes).map((name) => [name, entry.row[name as keyof Row]]);
    const json = JSON.stringify(changes);
    shelf.resize(entry, json.length - JSON.stringify(Object.fromEntries(replaced)).length);
    Object.assign(entry.row, JSON.parse(json));
    if (shelf === this.#setAside && !this.#options.isOpen(entry.row)) {
      shelf.remove(entry);
      this.#release(entry);
    }
    this.#makeRoom();
  }

  /** Lets every row leave, oldest first. */
  end(): void {
    for (const entry of [...this.#setAside.takeDownTo(0), ...this.#queued.takeDownTo(0)]) this.#release(entry);
  }

  #makeRoom(): void {
    for (const entry of this.#queued.takeOverflow()) {
      if (this.#options.isOpen(entry.row)) this.#setAside.add(entry);
      else this.#release(entry);
    }
    for (const entry of this.#setAside.takeOverflow()) {
      this.abandoned++;
      this.#release(entry);
    }
  }

  #release(entry: Entry<Row>): void {
    if (this.#byKey.get(entry.key) === entry) this.#byKey.delete(entry.key);
    this.#options.onRow(entry.row);
  }
}

/** Entries in the order they came, limited in number and in total length. */
class Shelf<Row> {
  readonly entries = new Set<Entry<Row>>();
  #length = 0;

  constructor(readonly capacity: number) {}

  add(entry: Entry<Row>): void {
    this.entries.add(entry);
    this.#length += entry.length;
  }

  remove(entry: Entry<Row>): void {
    this.entries.delete(entry);
    this.#length -= entry.length;
  }

  resize(entry: Entry<Row>, growth: number): void {
    entry.length += growth;
    this.#length += growth;
  }

  // A tenth is removed at once, because a Set finds its oldest entry only by passing all those deleted before it.
  takeOverflow(): Entry<Row>[] {
    return this.#isFullerThan(1) ? this.takeDownTo(0.9) : [];
  }

  /** Removes and returns the oldest entries, until no more than this share of the capacity is in use. */
  takeDownTo(share: number): Entry<Row>[] {
    const taken: Entry<Row>[] = [];
    for (const entry of this.entries) {
      if (!this.#isFullerThan(share)) break;
      this.remove(entry);
      taken.push(entry);
    }
    return taken;
  }

  #isFullerThan(share: number): boolean {
    return this.entries.size > share * this.capacity || this.#length > share * this.capacity * ROW_LENGTH;
  }
}
