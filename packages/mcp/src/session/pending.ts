import { CONTAINER, type Value } from "../wire/fields.js";

export const MAX_PENDING = 30_000;
/** The most text that all entries together may hold, in UTF-16 code units. */
const MAX_PENDING_TEXT = 8 * 1024 * 1024;

interface Entry<Item> {
  key: string;
  /** The digits of a numeric id, as the client spelled them. */
  numeral: string | undefined;
  size: number;
  item: Item;
}

/** The requests that await an answer, by scope and JSON-RPC id, in bounded memory. */
export class PendingRequests<Item> {
  readonly #byKey = new Map<string, Entry<Item>[]>();
  readonly #oldestFirst = new Set<Entry<Item>>();
  #size = 0;

  get count(): number {
    return this.#oldestFirst.size;
  }

  has(scope: string, id: Value): boolean {
    return this.#byKey.has(keyOf(scope, id));
  }

  /** Adds a request that holds `size` units of text. Returns the oldest requests, if they were removed to make room. */
  add(scope: string, id: Value, item: Item, size: number): Item[] {
    const key = keyOf(scope, id);
    const numeral = numeralOf(id);
    const entry = { key, numeral, size: size + key.length + (numeral?.length ?? 0), item };
    const sameId = this.#byKey.get(key);
    if (sameId) sameId.push(entry);
    else this.#byKey.set(key, [entry]);
    this.#oldestFirst.add(entry);
    this.#size += entry.size;
    return this.#isFullerThan(1) ? this.#evict() : [];
  }

  /** Removes and returns the oldest request with this id. */
  take(scope: string, id: Value | undefined): Item | undefined {
    const sameId = id === undefined ? undefined : this.#byKey.get(keyOf(scope, id));
    if (!sameId) return undefined;
    // Two long numbers may be equal as doubles. Some servers echo the digits and others round them, so a request with
    // the same digits is preferred, and not required.
    const digits = numeralOf(id);
    return this.#remove(sameId.find(({ numeral }) => numeral === digits) ?? (sameId[0] as Entry<Item>));
  }

  /** As `take`, but if no request has exactly this id, `"4"` also answers `4` and `4` answers `"4"`. */
  takeForAnswer(scope: string, id: Value | undefined): Item | undefined {
    return this.take(scope, id) ?? this.take(scope, swapStringAndNumber(id));
  }

  /** Removes and returns every request, oldest first. */
  takeAll(): Item[] {
    const items = Array.from(this.#oldestFirst, (entry) => entry.item);
    this.#oldestFirst.clear();
    this.#byKey.clear();
    this.#size = 0;
    return items;
  }

  // A tenth is removed at once, because a Set finds its oldest entry only by passing all those deleted before it.
  #evict(): Item[] {
    const evicted: Item[] = [];
    for (const oldest of this.#oldestFirst) {
      if (!this.#isFullerThan(0.9)) break;
      evicted.push(this.#remove(oldest));
    }
    return evicted;
  }

  #isFullerThan(share: number): boolean {
    return this.count > share * MAX_PENDING || this.#size > share * MAX_PENDING_TEXT;
  }

  #remove(entry: Entry<Item>): Item {
    const sameId = this.#byKey.get(entry.key) as Entry<Item>[];
    if (sameId.length === 1) this.#byKey.delete(entry.key);
    else sameId.splice(sameId.indexOf(entry), 1);
    this.#oldestFirst.delete(entry);
    this.#size -= entry.size;
    return entry.item;
  }
}

/** Equal ids have equal keys. A string id begins with a quote, so that it never equals a number or a literal. */
function keyOf(scope: string, id: Value): string {
  if (typeof id === "string") return `${scope} "${id}`;
  if (id === CONTAINER) return `${scope} {}`;
  const numeral = numeralOf(id);
  return `${scope} ${numeral === undefined ? id : Number(numeral)}`;
}

function numeralOf(id: Value | undefined): string | undefined {
  return typeof id === "object" ? id?.numeral : undefined;
}

function swapStringAndNumber(id: Value | undefined): Value | undefined {
  if (typeof id !== "string") return numeralOf(id);
  return /^-?\d+(?:\.\d+)?$/.test(id) ? { numeral: id } : undefined;
}
