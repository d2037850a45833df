// Finds where messages and their parts are in JSON text, without building values. The text may be cut or malformed.
import { endOfString } from "@audit-record/core/internal";
import { MAX_NAME_LENGTH, skeletonOf } from "./message.js";

/** What a message seems to be, for answering and recording its refusal. It is never grounds to forward anything. */
export interface Suspect {
  id?: string | number;
  method?: string;
  tool?: string;
}

/** An object at the top of the text, or in an array there. */
export interface Outline extends Suspect {
  start: number;
  end: number;
  /** The id as it is written. */
  idText?: string;
}

const TOKEN = /["{}[\]:,]|[^\s"{}[\]:,]+/g;
// A JSON string or number. Testing for one is far quicker than catching the exception of a failed parse.
const SCALAR =
  /^(?:"(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/** Outlines each message in turn, as far as `maxTokens`. Keys are matched leniently, and the last of two wins. */
export function* outlinesOf(text: string, maxTokens = Number.POSITIVE_INFINITY): Generator<Outline> {
  let message: Outline | undefined;
  // The depth counts from the message, so it is 1 among its members and 2 among those of its `params`.
  let depth = 0;
  let member = "";
  let key = "";
  let previous = "";
  let count = 0;
  for (const { token, end } of tokensOf(text)) {
    if (++count > maxTokens) break;
    if (message === undefined) {
      if (token !== "{") continue;
      message = { start: end - 1, end: text.length };
    }
    if (token === "{" || token === "[") depth++;
    else if (token === "}" || token === "]") depth--;
    else if (token === ":" && depth <= 2) {
      const name = scalarOf(previous);
      key = typeof name === "string" ? skeletonOf(name) : "";
      if (depth === 1) member = key;
    } else if (previous === ":" && depth === 1) noteMember(message, key, token);
    else if (previous === ":" && depth === 2 && member === "params" && key === "name") {
      const name = scalarOf(token);
      if (typeof name === "string") message.tool = name;
    }
    previous = token;
    if (depth > 0) continue;
    yield { ...message, end };
    message = undefined;
  }
  if (message !== undefined) yield message;
}

/** Whether the text holds more than this many values, counted by the commas and opening brackets outside strings. */
export function hasMoreValuesThan(limit: number, text: string): boolean {
  if (text.length <= limit) return false;
  let count = 0;
  for (const { token } of tokensOf(text)) {
    if ((token === "," || token === "{" || token === "[") && ++count > limit) return true;
  }
  return false;
}

function* tokensOf(text: string): Generator<{ token: string; end: number }> {
  for (let end = 0; ; ) {
    TOKEN.lastIndex = end;
    const match = TOKEN.exec(text);
    if (match === null) return;
    end = match[0] === '"' ? endOfString(text, match.index) : TOKEN.lastIndex;
    // A string that never closes has no end.
    if (end <= match.index) return;
    yield { token: text.slice(match.index, end), end };
  }
}

function noteMember(message: Outline, key: string, token: string): void {
  if (key !== "id" && key !== "method") return;
  const value = scalarOf(token);
  if (key === "id") {
    message.idText = token;
    if (value !== undefined) message.id = value;
  } else if (typeof value === "string" && message.method !== "tools/call") {
    // If any reader could see a tool call here, the refusal is recorded as one.
    message.method = skeletonOf(value.split("\0")[0] ?? "") === "toolscall" ? "tools/call" : value;
  }
}

function scalarOf(token: string): string | number | undefined {
  // An escape takes six characters.
  if (token.length > 6 * MAX_NAME_LENGTH + 2 || !SCALAR.test(token)) return undefined;
  const value: string | number = JSON.parse(token);
  return typeof value === "string" || Number.isFinite(value) ? value : undefined;
}
