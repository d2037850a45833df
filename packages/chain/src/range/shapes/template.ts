import type { Layout } from "./layout.js";
import { literal } from "./tokens.js";

/** What may stand at one scalar's place in a line. */
export interface Slot {
  source: string;
  /** Whether its token is wanted after a match. */
  capture: boolean;
}

/** Reads lines that share one layout, and rearranges them into their canonical form. */
export class Template {
  readonly pattern: RegExp;
  private readonly groups = new Map<string, number>();
  /** Stretches of the line, in canonical order. A line as our stores write it is a single one. */
  private readonly stretches: { before: string; group: number }[] = [];
  private readonly end: string;

  constructor(line: Layout, canonical: Layout, slotAt: (path: string[]) => Slot) {
    const places = new Map(canonical.scalars.map(({ path }, place) => [keyOf(path), place]));
    const placeOf = (index: number): number => places.get(keyOf(line.scalars[index]?.path ?? [])) ?? Number.NaN;
    const joinsPrevious = (index: number): boolean =>
      placeOf(index) === placeOf(index - 1) + 1 &&
      canonical.scalars[placeOf(index)]?.before === line.scalars[index]?.before;

    const stretchAt = new Map<number, number>();
    let groupCount = 0;
    let source = "";
    line.scalars.forEach(({ path, before }, index) => {
      const slot = slotAt(path);
      const hashed = places.has(keyOf(path));
      const opens = hashed && !joinsPrevious(index);
      const closes = hashed && !joinsPrevious(index + 1);
      const ownGroup = slot.capture && !(opens && closes);
      if (opens) stretchAt.set(placeOf(index), ++groupCount);
      if (slot.capture) this.groups.set(keyOf(path), ownGroup ? ++groupCount : groupCount);
      source += `${literal(before)}${opens ? "(" : ""}(${ownGroup ? "" : "?:"}${slot.source})${closes ? ")" : ""}`;
    });
    this.pattern = new RegExp(`^${source}${literal(line.after)}$`);
    canonical.scalars.forEach(({ before }, place) => {
      const group = stretchAt.get(place);
      if (group !== undefined) this.stretches.push({ before, group });
    });
    this.end = canonical.after;
  }

  /** Where a match holds the token of a captured slot. */
  groupOf(...path: string[]): number {
    return this.groups.get(keyOf(path)) as number;
  }

  canonicalForm(match: RegExpExecArray): string {
    let canonical = "";
    for (const { before, group } of this.stretches) canonical += before + match[group];
    return canonical + this.end;
  }
}

function keyOf(path: string[]): string {
  return JSON.stringify(path);
}
