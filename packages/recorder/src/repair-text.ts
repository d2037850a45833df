import { MAX_STRING_LENGTH, normalizeString, unicodeEscape } from "@audit-record/core/internal";

const FORBIDDEN = /[\p{Cc}\p{Cs}]/gu;
const WHITESPACE = /\p{White_Space}/gu;
const NOT_A_SPACE = /[^ ]/;
const SHORTEST_MEMBER = 64;

/** Makes text legal in a way that shows: `\uXXXX` for a forbidden character, `…[cut from N]` past the limit. */
export function repairText(text: string, limit: number = MAX_STRING_LENGTH): string {
  const normalized = normalizeString(text);
  if (typeof normalized === "string" && normalized.length <= limit) return normalized;
  // Only the start of the text is repaired, so a huge string costs no more than one at the limit.
  const start = Math.max(0, text.search(NOT_A_SPACE));
  const kept = text.slice(start, start + 2 * limit + 2);
  const escaped = kept.replace(FORBIDDEN, unicodeEscape).normalize("NFC");
  if (escaped.length <= limit && start + kept.length === text.length) return escaped;
  const marker = `…[cut from ${text.length}]`;
  return marker.length <= limit ? cut(escaped, limit - marker.length) + marker : `${cut(escaped, limit - 1)}…`;
}

/** As {@link repairText}, where the text may not be blank: spaces alone would be trimmed to nothing. */
export function repairName(text: string, limit: number = MAX_STRING_LENGTH): string {
  return repairText(NOT_A_SPACE.test(text) ? text : unicodeEscape(text.slice(0, limit)), limit);
}

/** Repairs a set member by member. If the whole is too long, long members are cut first, and then the last dropped. */
export function repairSet(members: readonly string[], format: "string-set" | "word-set", limit: number): string[] {
  const asWord = (text: string): string => (format === "word-set" ? text.replace(WHITESPACE, unicodeEscape) : text);
  // A word cannot hold spaces, so those in the marker of a cut become hyphens.
  const repair = (member: string, length: number): string => {
    const repaired = member === "" ? "[empty]" : repairName(asWord(member), length);
    return format === "word-set" ? repaired.replaceAll(" ", "-") : repaired;
  };
  const sizeOf = (member: string): number => (format === "word-set" ? member : JSON.stringify(member)).length + 1;
  const room = format === "word-set" ? limit + 1 : limit - 1;

  const distinct = [...new Set(members)];
  let repaired = distinct.slice(0, limit);
  for (let length = MAX_STRING_LENGTH; length >= SHORTEST_MEMBER; length /= 2) {
    repaired = distinct.slice(0, limit).map((member) => repair(member, length));
    const size = [...new Set(repaired)].reduce((sum, member) => sum + sizeOf(member), 0);
    if (size <= room && repaired.length === distinct.length) return repaired;
  }
  const marker = (dropped: number): string => `…[${dropped}-more]`;
  let left = room - sizeOf(marker(distinct.length));
  const kept = repaired.filter((member) => {
    left -= sizeOf(member);
    return left >= 0;
  });
  return [...kept, marker(distinct.length - kept.length)];
}

// The cut never falls between the halves of a surrogate pair.
function cut(text: string, length: number): string {
  const start = text.slice(0, Math.max(0, length));
  return start.isWellFormed() ? start : start.slice(0, -1);
}
