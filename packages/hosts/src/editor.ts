import { type Member, type Path, type Range, type Spelling, type Syntax, type Value, valueAt } from "./tree.js";

/**
 * Edits one server's entry in the text of a configuration. An edit touches only the characters that it must, and the
 * opposite edit gives the same text back. Values are passed as source text, so a moved string keeps its own quotes and
 * escapes. Paths begin at the entry.
 */
export class Editor {
  readonly syntax: Syntax;
  #text: string;
  #root: Value | undefined;
  readonly #base: Path;

  constructor(syntax: Syntax, text: string, base: Path) {
    this.syntax = syntax;
    this.#text = text;
    this.#base = base;
  }

  get text(): string {
    return this.#text;
  }

  /** The entry as it is now. */
  get entry(): Value {
    this.#root ??= this.syntax.parse(this.#text);
    return valueAt(this.#root, ...this.#base) as Value;
  }

  /** The source text of a value of {@link entry}. */
  source(value: Value | undefined): string {
    return this.#text.slice(...rangeOf(value));
  }

  /** The source text of the value at a path. */
  sourceAt(...path: Path): string {
    return this.source(valueAt(this.entry, ...path));
  }

  set(path: Path, source: string): void {
    this.#replace(rangeOf(valueAt(this.entry, ...path)), source);
  }

  rename(path: Path, name: string): void {
    for (const { key } of this.#member(path).spellings.toReversed()) {
      this.#replace(key, this.syntax.key(name, this.#text.slice(...key)));
    }
  }

  /** Adds a member after another, which must be no table. It copies that one's indentation and dotted prefix. */
  addAfter(path: Path, name: string, source: string): void {
    const { key, statement, usesCommas } = this.#member(path).spellings[0] as Spelling;
    const [start, end] = statement;
    const lineBreak = this.#lineBreakBefore(start);
    const separator = usesCommas ? `,${lineBreak ?? " "}` : (lineBreak ?? /\r?\n/.exec(this.#text)?.[0] ?? "\n");
    this.#replace([end, end], separator + this.#text.slice(start, key[0]) + this.syntax.assign(name) + source);
  }

  /** Removes a member. Comments around it stay. */
  remove(path: Path): void {
    // The statements of a TOML table go before its header, so that they never fall into the table above.
    for (const key of [...(valueAt(this.entry, ...path)?.members?.keys() ?? [])]) {
      if (valueAt(this.entry, ...path)?.range === undefined) this.remove([...path, key]);
    }
    if (valueAt(this.entry, ...path) !== undefined) this.#removeStatement(this.#member(path).spellings[0] as Spelling);
  }

  /** Replaces the first `count` items of an array. The new ones are laid out as the first one is. */
  replaceFirstItems(path: Path, count: number, sources: readonly string[]): void {
    const array = valueAt(this.entry, ...path);
    const items = (array?.items ?? []).map(rangeOf);
    const start = items[0]?.[0] ?? rangeOf(array)[0] + 1;
    const separator = `,${this.#lineBreakBefore(start) ?? " "}`;
    for (const item of items.slice(0, count).toReversed()) {
      this.#removeCommaAfter(item[1]);
      this.#replace(item, "");
    }
    const isFollowed = sources.length > 0 && items.length > count;
    this.#replace([start, start], sources.join(separator) + (isFollowed ? separator : ""));
  }

  #removeStatement({ statement: [start, end], previousEnd, usesCommas }: Spelling): void {
    if (previousEnd !== undefined && /^[\s,]*$/.test(this.#text.slice(previousEnd, start))) {
      this.#replace([previousEnd, end], "");
      return;
    }
    const hadComma = usesCommas && this.#removeCommaAfter(end);
    const restOfLine = usesCommas ? "" : (/^[ \t]*\r?\n/.exec(this.#text.slice(end))?.[0] ?? "");
    this.#replace([start, end + restOfLine.length], "");
    const comma = usesCommas && !hadComma && previousEnd !== undefined ? this.#commaAfter(previousEnd) : undefined;
    if (comma !== undefined) this.#replace([comma, comma + 1], "");
  }

  /** Removes the comma that follows a value, with the spaces after it, and says whether there was one. */
  #removeCommaAfter(offset: number): boolean {
    const comma = this.#commaAfter(offset);
    if (comma === undefined) return false;
    this.#replace([comma, this.#text.length - this.#text.slice(comma + 1).trimStart().length], "");
    return true;
  }

  #commaAfter(offset: number): number | undefined {
    const { nextComma } = this.syntax;
    nextComma.lastIndex = offset;
    return nextComma.test(this.#text) ? nextComma.lastIndex - 1 : undefined;
  }

  /** The line end and indentation before an offset, if nothing else is before it on its line. */
  #lineBreakBefore(offset: number): string | undefined {
    const lineEnd = this.#text.lastIndexOf("\n", offset - 1);
    return /\r?\n[ \t]*$/.exec(this.#text.slice(Math.max(0, lineEnd - 1), offset))?.[0];
  }

  #member(path: Path): Member {
    return valueAt(this.entry, ...path.slice(0, -1))?.members?.get(path.at(-1) as string) as Member;
  }

  #replace([start, end]: Range, text: string): void {
    this.#text = this.#text.slice(0, start) + text + this.#text.slice(end);
    this.#root = undefined;
  }
}

function rangeOf(value: Value | undefined): Range {
  return value?.range as Range;
}
