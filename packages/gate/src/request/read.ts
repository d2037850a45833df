import { decodeUtf8, type JsonObject, parseJson } from "@audit-record/core/internal";
import { problemWithHeaders, type RequestHeaders } from "./headers.js";
import { type ClientMessage, ODD_ID, problemWith, toClientMessage } from "./message.js";
import { hasMoreValuesThan, type Outline, outlinesOf, type Suspect } from "./outline.js";

/** How the bytes arrived. */
export interface ReadOptions {
  maxBytes: number;
  /** A line of stdio, with or without its ending, or the body of an HTTP request. */
  framing: "line" | "body";
  headers?: RequestHeaders | undefined;
}

/** Bytes that must not be forwarded, since a server might read them differently. */
export interface AmbiguousRequest {
  ok: false;
  reason: "ambiguous_request";
  /** Why, as a sentence that holds nothing from the message. */
  detail: string;
  batch: boolean;
  suspects: Suspect[];
}

export type RequestReading = { ok: true; batch: boolean; messages: ClientMessage[] } | AmbiguousRequest;

// A parsed value takes many times the memory of its text, so the limit on bytes does not bound memory.
const MAX_VALUES = 1_000_000;
const MAX_BATCH = 1000;
// A refusal must be quick, so the search for ids to answer gives up after this many tokens.
const MAX_TOKENS_OF_REFUSED = 500_000;
const BLANK = /^[ \t\r\n]*$/;
// Python ends a line at a bare CR. Some readers also end one at U+0085, U+2028 or U+2029, but JSON allows those only
// inside strings, and text that begins inside a string cannot be a message: its keys would lie outside the strings.
const INNER_LINE_END = /\r(?!\n?$)|\n(?!$)/;
const FRACTION_OR_EXPONENT = /:\s*-?\d+[.eE]/;
const SURROGATE_ESCAPE = /\\u[dD][89a-fA-F]/;
// Matching every escape in turn keeps an escaped backslash from being taken for the start of one.
const ESCAPE = /\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f])|.)/gi;

/** Reads one message or batch from a client, and refuses whatever a server might read differently. It never throws. */
export function readRequest(bytes: Uint8Array, { maxBytes, framing, headers }: ReadOptions): RequestReading {
  if (bytes.length > maxBytes) return tooLarge(maxBytes, bytes);
  const text = decodeUtf8(bytes);
  if (text === undefined) return refuse("The message is not valid UTF-8.", new TextDecoder().decode(bytes));
  if (framing === "line" && BLANK.test(text)) return { ok: true, batch: false, messages: [] };

  const value = parseStrictly(text, framing);
  if (typeof value === "string") return refuse(value, text);
  const { members, batch } = value;
  const problem = problemWithMembers(members, text);
  if (problem !== undefined) return refuse(problem, text);

  const pieces = batch ? Array.from(outlinesOf(text), ({ start, end }) => Buffer.from(text.slice(start, end))) : [];
  const messages = members.map((member, index) => toClientMessage(member as JsonObject, pieces[index] ?? bytes));
  const disagreement = headers && problemWithHeaders(headers, messages);
  return disagreement === undefined ? { ok: true, batch, messages } : refuse(disagreement, text);
}

/** The refusal of a message that passed the limit, of which perhaps only the start was kept. */
export function tooLarge(maxBytes: number, start?: Uint8Array): AmbiguousRequest {
  const detail = `The message is over the limit of ${maxBytes.toLocaleString("en")} bytes.`;
  return refuse(detail, new TextDecoder().decode(start));
}

/** The messages in the text, or why it is not one JSON value that all parsers agree on. */
function parseStrictly(text: string, framing: ReadOptions["framing"]): { members: unknown[]; batch: boolean } | string {
  if (framing === "line" && INNER_LINE_END.test(text)) return "The line holds a CR or LF before its end.";
  if (text.startsWith("\ufeff")) return "The message begins with a byte order mark.";
  if (hasMoreValuesThan(MAX_VALUES, text)) return "The message is over the limit of 1,000,000 values.";
  const parsed = parseJson(text);
  if (!parsed.ok) {
    return parsed.finding.code === "duplicate-key" ? "An object repeats a key." : "The message is not one JSON value.";
  }
  if (hasLoneSurrogate(text)) return "A string holds half of a surrogate pair.";
  const { value } = parsed;
  return Array.isArray(value) ? { members: value, batch: true } : { members: [value], batch: false };
}

function hasLoneSurrogate(text: string): boolean {
  if (!SURROGATE_ESCAPE.test(text)) return false;
  for (const [, half] of text.matchAll(ESCAPE)) if (half !== undefined) return true;
  return false;
}

function problemWithMembers(members: readonly unknown[], text: string): string | undefined {
  if (members.length === 0 || members.length > MAX_BATCH) return "A batch must hold from 1 to 1,000 messages.";
  for (const member of members) {
    const problem = problemWith(member);
    if (problem !== undefined) return problem;
  }
  if (members.length > 1) {
    const ids = (members as JsonObject[]).flatMap(({ id, method }) => (method === undefined ? [] : (id ?? [])));
    if (new Set(ids).size < ids.length) return "Two requests of the batch have the same id.";
  }
  // Parsing makes the integer 1 of `1.0` and `1e0`, and other languages make a float of them.
  return FRACTION_OR_EXPONENT.test(text) && [...outlinesOf(text)].some(hasFloatId) ? ODD_ID : undefined;
}

function hasFloatId({ id, idText }: Outline): boolean {
  return typeof id === "number" && idText !== String(id);
}

function refuse(detail: string, text: string): AmbiguousRequest {
  const suspects: Suspect[] = [];
  let count = 0;
  for (const { id, method, tool } of outlinesOf(text, MAX_TOKENS_OF_REFUSED)) {
    if (++count > MAX_BATCH) break;
    if (id === undefined && method === undefined) continue;
    suspects.push({
      ...(id !== undefined && { id }),
      ...(method !== undefined && { method }),
      ...(method === "tools/call" && tool !== undefined && { tool }),
    });
  }
  return { ok: false, reason: "ambiguous_request", detail, batch: /^\s*\[/.test(text), suspects };
}
