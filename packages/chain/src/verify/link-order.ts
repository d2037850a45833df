import type { Run } from "../range/range.js";

/** Something that holds consecutive records: a run, or a file. */
export interface Piece {
  first: Pick<Run["first"], "previous" | "time" | "hash">;
}

/** Hands out pieces in the order of their links. Where no piece continues the chain, it chooses the one that
 * leads to the fewest findings. */
export class LinkOrder<P extends Piece> {
  private readonly remaining: Set<P>;
  /** The pieces that link to each hash, the earliest last. */
  private readonly children = new Map<string | null | undefined, P[]>();
  private readonly latestFirst: P[];
  /** The pieces that link to a hash with which no piece ends. */
  private orphans: P[] | undefined;

  /** @param endsOf - The last hashes of those pieces. Asked only once a link is missing, as it may read whole files. */
  constructor(
    pieces: readonly P[],
    private readonly allowSegments: boolean,
    private readonly endsOf: (pieces: P[]) => Promise<(string | undefined)[]>,
  ) {
    this.remaining = new Set(pieces);
    this.latestFirst = [...pieces].sort(byTimeThenHash).reverse();
    for (const piece of this.latestFirst) {
      const siblings = this.children.get(piece.first.previous);
      if (siblings === undefined) this.children.set(piece.first.previous, [piece]);
      else siblings.push(piece);
    }
  }

  /** The piece that comes after `hash`: null at the start of a trail, undefined after an unreadable record. */
  async next(hash: string | null | undefined): Promise<P | undefined> {
    const piece =
      (hash === undefined ? undefined : this.firstRemaining(this.children.get(hash))) ??
      (await this.chooseAfterBreak(hash));
    if (piece !== undefined) this.remaining.delete(piece);
    return piece;
  }

  private async chooseAfterBreak(hash: string | null | undefined): Promise<P | undefined> {
    const start = this.firstRemaining(this.children.get(null));
    if (this.remaining.size <= 1 || (start !== undefined && this.allowSegments))
      return start ?? this.firstRemaining(this.latestFirst);
    // An unreadable record may be the parent of an orphan, and then one finding covers both.
    const unreadable = this.firstRemaining(this.children.get(undefined));
    if (unreadable !== undefined && hash !== undefined) return unreadable;
    this.orphans ??= await this.findOrphans();
    return this.firstRemaining(this.orphans) ?? unreadable ?? start ?? this.firstRemaining(this.latestFirst);
  }

  private async findOrphans(): Promise<P[]> {
    const remaining = this.latestFirst.filter((piece) => this.remaining.has(piece));
    const linked = remaining.filter(({ first }) => typeof first.previous === "string");
    const ends = new Set(linked.length === 0 ? [] : await this.endsOf(remaining));
    return linked.filter(({ first }) => !ends.has(first.previous as string));
  }

  /** The piece nearest the top of the stack that has not been handed out. */
  private firstRemaining(stack: P[] = []): P | undefined {
    while (stack.length > 0 && !this.remaining.has(stack.at(-1) as P)) stack.pop();
    return stack.at(-1);
  }
}

function byTimeThenHash({ first: a }: Piece, { first: b }: Piece): number {
  return compare(a.time ?? "", b.time ?? "") || compare(a.hash ?? "", b.hash ?? "");
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
