import { CONTAINER, type Value } from "../wire/fields.js";

export const MAX_PENDING = 30_000;
/** In UTF-16 units, over all entries. */
const MAX_PENDING_TEXT = 8 * 1024 * 1024;

interface Entry<Item> {
  key: string;
  /** A numeric id as it was spelled. */
  numeral: string | undefined;
  size: number;
  item: Item;
}

/** The requests that await an answer, by id, in bounded memory. */
export class PendingRequests<Item> {
  readonly #byKey = new Map<string, Entry<Item>[]>();
  /** Oldest first. */
  readonly #all = new Set<Entry<Item>>();
  #size = 0;

  /** Whether an answer with this id would find a request. */
  has(id: Value): boolean {
    return this.#byKey.has(keyOf(id));
  }

  /** Adds a request that holds `size` units of text, and returns the oldest ones if they had to make room. */
  add(id: Value, item: Item, size: number): Item[] {
    const key = keyOf(id);
    const numeral = numeralOf(id);
    const entry = { key, numeral, size: size + key.length + (numeral?.length ?? 0), item };
    const sharing = this.#byKey.get(key);
    if (sharing) sharing.push(entry);
    else this.#byKey.set(key, [entry]);
    this.#all.add(entry);
    this.#size += entry.size;
    return this.#isOver(1) ? this.#evict() : [];
  }

  /** Removes and returns the oldest request with this id. */
  take(id: Value): Item | undefined {
    const sharing = this.#byKey.get(keyOf(id));
    // One server echoes a number's digits and another rounds or respells them, so the same digits only come first.
    const entry = sharing?.find(({ numeral }) => numeral === numeralOf(id)) ?? sharing?.[0];
    return entry && this.#remove(entry);
  }

  /** Removes and returns every request, oldest first. */
  takeAll(): Item[] {
    const items = Array.from(this.#all, (entry) => entry.item);
    this.#all.clear();
    this.#byKey.clear();
    this.#size = 0;
    return items;
  }

  // A tenth goes at once, since finding the oldest entry of a Set means passing all those deleted before it.
  #evict(): Item[] {
    const evicted: Item[] = [];
    for (const oldest of this.#all) {
      if (!this.#isOver(0.9)) break;
      evicted.push(this.#remove(oldest));
    }
    return evicted;
  }

  #isOver(share: number): boolean {
    return this.#all.size > share * MAX_PENDING || this.#size > share * MAX_PENDING_TEXT;
  }

  #remove(entry: Entry<Item>): Item {
    const sharing = this.#byKey.get(entry.key) as Entry<Item>[];
    if (sharing.length === 1) this.#byKey.delete(entry.key);
    else sharing.splice(sharing.indexOf(entry), 1);
    this.#all.delete(entry);
    this.#size -= entry.size;
    return entry.item;
  }
}

function keyOf(id: Value): string {
  if (typeof id === "string") return `"${id}`;
  if (id === CONTAINER) return "{}";
  const numeral = numeralOf(id);
  return String(numeral === undefined ? id : Number(numeral));
}

function numeralOf(id: Value): string | undefined {
  return typeof id === "object" ? id?.numeral : undefined;
}
