import { decodeJson, endOfString, objectsIn } from "./decode-json.js";
import { messageOf } from "./errors.js";
import { type Finding, finding } from "./findings.js";
import { printable, quote } from "./printable.js";

export type JsonObject = Record<string, unknown>;
export type Parsed<Value> = { ok: true; value: Value } | { ok: false; finding: Finding };

const SPACE = 0x20;

/** Parses JSON text, and refuses a repeated key: `JSON.parse` keeps the last one, and other readers keep the first. */
export function parseJson(text: string): Parsed<unknown> {
  let value: unknown;
  try {
    value = decodeJson(text);
  } catch (error) {
    return { ok: false, finding: finding("malformed", `This is not JSON: ${describeSyntaxError(text, error)}.`) };
  }
  const path = mostKeysIn(text) === countKeys(value) ? undefined : findRepeatedKey(text);
  if (path === undefined) return { ok: true, value };
  const message = `The key ${quote(path.at(-1))} appears twice in one object, so two readers could see different values.`;
  return { ok: false, finding: finding("duplicate-key", message, path) };
}

/** As {@link parseJson}, for text that must hold an object. */
export function parseObject(text: string): Parsed<JsonObject> {
  const parsed = parseJson(text);
  if (!parsed.ok || isObject(parsed.value)) return parsed as Parsed<JsonObject>;
  return { ok: false, finding: finding("malformed", `Expected a JSON object, found ${quote(parsed.value)}.`) };
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// Each key ends in a quote and a colon, and so may text in a string. If that many were kept, none was repeated.
function mostKeysIn(text: string): number {
  let count = 0;
  for (let colon = text.indexOf(":"); colon !== -1; colon = text.indexOf(":", colon + 1)) {
    let before = colon - 1;
    while (text.charCodeAt(before) <= SPACE) before--;
    if (text[before] === '"') count++;
  }
  return count;
}

function countKeys(value: unknown): number {
  return objectsIn(value).reduce((count, object) => count + Object.keys(object).length, 0);
}

// The text is known to be valid, so the string before a colon is a key. There is no recursion for depth to exhaust.
function findRepeatedKey(text: string): string[] | undefined {
  // For each open container, the key or index being read; and for each open object with two keys or more, all of them.
  const path: (string | number | undefined)[] = [];
  const seen: (Set<string> | undefined)[] = [];
  let stringStart = 0;
  let stringEnd = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    const depth = path.length - 1;
    if (character === '"') {
      stringStart = index;
      stringEnd = endOfString(text, index);
      index = stringEnd - 1;
    } else if (character === ":") {
      const spelled = text.slice(stringStart + 1, stringEnd - 1);
      const key: string = spelled.includes("\\") ? JSON.parse(`"${spelled}"`) : spelled;
      const earlier = path[depth] as string | undefined;
      path[depth] = key;
      if (earlier === undefined) continue;
      seen[depth] ??= new Set([earlier]);
      if (seen[depth].has(key)) return path.map(String);
      seen[depth].add(key);
    } else if (character === ",") {
      if (typeof path[depth] === "number") path[depth]++;
    } else if (character === "{" || character === "[") {
      path.push(character === "[" ? 0 : undefined);
      seen.push(undefined);
    } else if (character === "}" || character === "]") {
      path.pop();
      seen.pop();
    }
  }
  return undefined;
}

function describeSyntaxError(text: string, error: unknown): string {
  if (text.startsWith("\ufeff")) return "it begins with a byte order mark, which belongs only at the start of a file";
  // The engine's message may go on to quote the text, which can be private.
  const cause = messageOf(error).replace(/, (?:\.\.\.)?".*is not valid JSON$| in JSON(?= at)| \(line \d+.*$/gs, "");
  return printable(
    cause.endsWith("is not valid JSON") ? "unexpected text" : cause.charAt(0).toLowerCase() + cause.slice(1),
  );
}
