import { CONTAINER, type Value } from "../wire/fields.js";

export const MAX_PENDING = 10_000;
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
    const evicted: Item[] = [];
    while (this.#all.size > MAX_PENDING || this.#size > MAX_PENDING_TEXT) {
      evicted.push(this.#remove(this.#all.values().next().value as Entry<Item>));
    }
    return evicted;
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
