import { parseObject } from "@audit-record/core/internal";

/** How much of a file's start is searched for a wrapped record. */
export const WRAPPED_SAMPLE_BYTES = 65_536;

// The key, with its quotes escaped as JSON does it, or doubled as CSV does it.
const KEY_IN_STRING = /(?:\\+"|"")event_hash(?:\\+"|"")\s*:/;
const STRING_OR_BRACE = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}]/g;
const MAX_BRACES_TRIED = 64;

/**
 * For a file in which no record could be read, says how its records are wrapped, if they are. We never unwrap them
 * ourselves: what the wrapping holds besides is not protected, and a guess could hide a record. The text follows
 * "Cannot read X:".
 */
export function describeWrapping(sample: string): string | undefined {
  if (KEY_IN_STRING.test(sample)) {
    return "each record is inside a string, as a log shipper or a CSV export writes it. Take the strings out first, for example with `jq -r .log`";
  }
  const start = findWholeRecord(sample);
  if (start === undefined) return undefined;
  const before = sample.slice(0, start);
  const key = /^\s*[{[]/.test(before) ? /"([\w@.-]{1,64})"\s*:\s*(\[\s*)?$/.exec(before) : null;
  if (key !== null) {
    const path = `.[${JSON.stringify(key[1])}]${key[2] === undefined ? "" : "[]"}`;
    return `its records are under the key ${JSON.stringify(key[1])}. Take them out first, for example with \`jq -c '${path}'\``;
  }
  // A stray byte or bracket before a record is damage, and no prefix.
  if (!/\w.*$/.test(before) || /^\s*(?:\{|\[\s*[{[])/.test(before)) return undefined;
  return "each record comes after a prefix, such as a log's time or a table's other columns. Remove the prefix first, for example with `sed 's/^[^{]*//'`";
}

/** Where the first object begins that has a record's id and hash. */
function findWholeRecord(sample: string): number | undefined {
  let start = sample.indexOf("{");
  for (let tried = 0; start !== -1 && tried < MAX_BRACES_TRIED; tried++, start = sample.indexOf("{", start + 1)) {
    const parsed = parseObject(balancedObject(sample.slice(start)));
    if (parsed.ok && "event_hash" in parsed.value && "event_id" in parsed.value) return start;
  }
  return undefined;
}

/** The text up to the brace that closes its first one. */
function balancedObject(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACE)) {
    if (token === "{") depth++;
    else if (token === "}" && --depth === 0) return text.slice(0, index + 1);
  }
  return text;
}
