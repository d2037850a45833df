import { AuditRecordError } from "./errors.js";
import { quote } from "./printable.js";
import { compareCodePoints, MAX_STRING_LENGTH, normalizeString } from "./strings.js";

const WHITESPACE = /\p{White_Space}/u;

/**
 * Writes a `string-set` field: the members normalised, without repeats, in code-point order, as compact JSON.
 *
 * @returns The field's value, which is `null` for an empty set.
 * @throws `invalid-set` if a member is empty or has no canonical form, or the whole is over the length cap.
 * @example
 * ```ts
 * encodeStringSet(["ledger", "crm", "crm"]); // '["crm","ledger"]'
 * ```
 */
export function encodeStringSet(members: Iterable<string>): string | null {
  const sorted = sortedMembers(members);
  return sorted.length === 0 ? null : withinCap(JSON.stringify(sorted));
}

/**
 * Reads a `string-set` field.
 *
 * @returns The members, or `undefined` unless the text is exactly what {@link encodeStringSet} writes.
 * @example
 * ```ts
 * decodeStringSet('["crm","ledger"]'); // ["crm", "ledger"]
 * ```
 */
export function decodeStringSet(text: string): string[] | undefined {
  if (text.length > MAX_STRING_LENGTH || !text.startsWith('["')) return undefined;
  try {
    const members: unknown[] = JSON.parse(text);
    return isSortedSet(members) && JSON.stringify(members) === text ? members : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Writes a `word-set` field: the members normalised, without repeats, in code-point order, one space between them.
 *
 * @throws `invalid-set` if a member is empty, holds whitespace or has no canonical form, or the whole is over the cap.
 * @example
 * ```ts
 * encodeWordSet(["search", "export"]); // "export search"
 * ```
 */
export function encodeWordSet(members: Iterable<string>): string {
  const sorted = sortedMembers(members);
  const spaced = sorted.find((member) => WHITESPACE.test(member));
  if (spaced !== undefined) throw invalidSet(`The member ${quote(spaced)} holds whitespace.`);
  return withinCap(sorted.join(" "));
}

/**
 * Reads a `word-set` field.
 *
 * @returns The members, or `undefined` unless the text is exactly what {@link encodeWordSet} writes.
 * @example
 * ```ts
 * decodeWordSet("export search"); // ["export", "search"]
 * ```
 */
export function decodeWordSet(text: string): string[] | undefined {
  if (text.length > MAX_STRING_LENGTH) return undefined;
  const members = text === "" ? [] : text.split(" ");
  return isSortedSet(members) && !members.some((member) => WHITESPACE.test(member)) ? members : undefined;
}

function sortedMembers(members: Iterable<string>): string[] {
  // A string is an iterable of strings too, and would become a set of its letters.
  if (typeof members === "string") throw invalidSet(`Expected a list of members, got the string ${quote(members)}.`);
  return [...new Set(Array.from(members, normalizeMember))].sort(compareCodePoints);
}

function normalizeMember(member: unknown): string {
  if (typeof member !== "string") throw invalidSet(`Expected each member to be a string, got ${quote(member)}.`);
  const normalized = normalizeString(member);
  if (typeof normalized !== "string") throw invalidSet(`A member ${normalized.problem}.`);
  if (normalized === "") throw invalidSet("A member is empty.");
  return normalized;
}

function isSortedSet(members: unknown[]): members is string[] {
  // Each member must sort after the one before. Starting from the empty string also refuses an empty member.
  let previous = "";
  for (const member of members) {
    if (typeof member !== "string" || normalizeString(member) !== member) return false;
    if (compareCodePoints(previous, member) >= 0) return false;
    previous = member;
  }
  return true;
}

function withinCap(text: string): string {
  if (text.length <= MAX_STRING_LENGTH) return text;
  throw invalidSet(`The set takes ${text.length} UTF-16 units, and the limit is ${MAX_STRING_LENGTH}.`);
}

function invalidSet(message: string): AuditRecordError {
  return new AuditRecordError("invalid-set", message);
}
