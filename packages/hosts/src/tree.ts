// The one shape into which JSON and TOML are both read: values, with their places in the text.

/** The offsets of a piece of text: its first character, and the one after its last. */
export type Range = readonly [start: number, end: number];

/** The keys that lead from the top of a file to a value. */
export type Path = readonly string[];

export interface Value {
  /** A TOML table that is spelled as a header or as dotted keys has no one place, and so no range. */
  range?: Range;
  scalar?: unknown;
  items?: Value[];
  members?: Map<string, Member>;
  /** Whether a JSON object has a key twice. The last one counts, as it does for the hosts. */
  repeatsKey?: boolean;
}

export interface Member {
  value: Value;
  /** Every place where the key is written. JSON has one, and TOML has one for each header or dotted key. */
  spellings: Spelling[];
}

export interface Spelling {
  key: Range;
  /** The whole `key: value`, `a.key = value` or `[a.key]` that holds the key. */
  statement: Range;
  /** Where the statement before it in the same object or table ends. */
  previousEnd: number | undefined;
  /** Whether commas separate the statement from its neighbours. If not, line ends do. */
  usesCommas: boolean;
}

/** What differs between JSON and TOML. */
export interface Syntax {
  name: "JSON" | "TOML";
  /** @throws {@link SyntaxFault} */
  parse(text: string): Value;
  /** Matches, at its `lastIndex`, any spaces and comments and then a comma. */
  nextComma: RegExp;
  /** Writes `key` and what separates it from its value. */
  assign(key: string): string;
  /** Writes a key, with the same quotes as `like` where it can. */
  key(name: string, like?: string): string;
}

/** A parser's complaint. Its message never quotes the text, which may hold a secret. */
export class SyntaxFault extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

export function valueAt(value: Value | undefined, ...path: Path): Value | undefined {
  return path.reduce((parent, key) => parent?.members?.get(key)?.value, value);
}

export function stringAt(value: Value | undefined, ...path: Path): string | undefined {
  const scalar = valueAt(value, ...path)?.scalar;
  return typeof scalar === "string" ? scalar : undefined;
}

export function keysAt(value: Value | undefined, ...path: Path): string[] {
  return [...(valueAt(value, ...path)?.members?.keys() ?? [])];
}

/** Writes a string that JSON and TOML read alike. Only TOML demands the escape for DEL. */
export function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}
