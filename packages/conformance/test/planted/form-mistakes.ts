import { BODY, byBytes, isObject, need, pick, RIGHT } from "./steps.js";

const hex = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
const escaping = (pattern) => ({ escape: (quoted) => quoted.replace(pattern, hex) });
const controls = (pattern) => ({ hasControl: (text) => pattern.test(text) });
const cleaning = (pattern, replacement) => ({ clean: (text) => text.replace(pattern, replacement) });
const trimming = (pattern) => ({ trim: (text) => text.replace(pattern, "") });
const hashing = (change) => ({ body: (record) => change(RIGHT.body(record), record) });
const exempt = (names) => ({
  string(text, key) {
    return names.includes(key) ? this.quote(text) : RIGHT.string.call(this, text, key);
  },
});

/** Mistakes in the canonical form. Each shows in a form, in a hash and in a verdict. */
export const FORM_MISTAKES = {
  "escapes all but ASCII, as Python's json.dumps": escaping(/[^ -~]/g),
  "escapes <, > and &, as Go": escaping(/[<>&]/g),
  "escapes U+2028 and U+2029, as Go with SetEscapeHTML(false)": escaping(/[\u2028\u2029]/g),
  "escapes = and ', as Gson": escaping(/[=']/g),
  "escapes +, as .NET": escaping(/\+/g),
  "escapes astral characters, as Jackson": escaping(/[\ud800-\udfff]/g),
  "escapes what is not printable, as Go's strconv.Quote": escaping(/[\u00ad\u200b-\u200f\ufeff]/g),
  "escapes the slash, as PHP": { escape: (quoted) => quoted.replaceAll("/", "\\/") },
  "escapes </, as org.json": { escape: (quoted) => quoted.replaceAll("</", "<\\/") },
  "does not escape the backslash": { quote: (text) => `"${text.replaceAll('"', '\\"')}"` },
  "does not escape the quote": { quote: (text) => `"${text.replaceAll("\\", "\\\\")}"` },
  "escapes only the first quote": { quote: (text) => `"${text.replaceAll("\\", "\\\\").replace('"', '\\"')}"` },
  "escapes the quote before the backslash": {
    quote: (text) => `"${text.replaceAll('"', '\\"').replaceAll("\\", "\\\\")}"`,
  },
  "undoes Go's escapes by replacing text": { escape: (quoted) => quoted.replaceAll("\\u003c", "<") },
  "removes the spaces of jsonb's text": { escape: (quoted) => quoted.replaceAll(", ", ",").replaceAll(": ", ":") },
  "undoes Go's escape of U+2028 by replacing text": { escape: (quoted) => quoted.replaceAll("\\u2028", "\u2028") },
  "passes text to replace(), which reads $$": cleaning(/\$\$/g, "$"),
  "makes JSON of Python's repr": cleaning(/None/g, "null"),
  "rewrites text that looks like a date": cleaning(/^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\+00:00$/, "$1.000Z"),
  "trims with Java's $": trimming(/^ +| +(?=\u2028?$)/g),
  "composes only 16-bit characters": { nfc: (text) => text.replace(/\u{2f800}|\u{1d15e}|[\0-\uffff]+/gu, RIGHT.nfc) },
  "doubles the apostrophe, as SQL": { escape: (quoted) => quoted.replaceAll("'", "''") },

  "does not normalise": { nfc: (text) => text },
  "uses NFD": { nfc: (text) => text.normalize("NFD") },
  "uses NFKC": { nfc: (text) => text.normalize("NFKC") },
  "normalises only when it sees an accent": { nfc: (text) => (/\p{M}/u.test(text) ? text.normalize("NFC") : text) },
  "refuses what is not in NFC": { nfc: (text) => need(text === text.normalize("NFC")) ?? text },
  "lowers the case of UUIDs, as a uuid column": cleaning(/^[0-9A-F-]{36}$/g, (id) => id.toLowerCase()),
  "leaves core strings as they are": exempt(BODY),
  "leaves event_id as it is": exempt(["event_id"]),
  "leaves tool_name as it is": exempt(["tool_name"]),
  "leaves an optional field as it is": exempt(["human_actor_id"]),

  "does not trim": { trim: (text) => text },
  "trims as JavaScript": { trim: (text) => text.trim() },
  "trims as Go": trimming(/^\p{White_Space}+|\p{White_Space}+$/gu),
  "trims as Java's strip()": trimming(/^[ \u2000-\u2006\u3000]+|[ \u2000-\u2006\u3000]+$/g),
  "trims controls, as Java's trim()": cleaning(/^[\0- ]+|[\0- ]+$/g, ""),
  "trims a line feed at the end": cleaning(/\n$/, ""),
  "trims only the start": trimming(/^ +/),
  "trims only the end": { trim: (text) => RIGHT.trim(`.${text}`).slice(1) },
  "trims one space": trimming(/^ | $/g),
  "trims with no g flag": { trim: (text) => (text.startsWith(" ") ? text.replace(/^ +/, "") : RIGHT.trim(text)) },
  "collapses inner spaces": { trim: (text) => RIGHT.trim(text.replace(/ +/g, " ")) },
  "drops a byte order mark": cleaning(/^\ufeff/, ""),

  "allows every control": { hasControl: () => false },
  "allows C1 controls": controls(/(?![\x80-\x9f])\p{Cc}/u),
  "allows DEL": controls(/(?!\x7f)\p{Cc}/u),
  "allows tab and line ends": controls(/(?![\t\n\r])\p{Cc}/u),
  "allows tab": controls(/(?!\t)\p{Cc}/u),
  "allows NUL": controls(/(?!\0)\p{Cc}/u),
  "stops before U+001F": { hasControl: (text) => RIGHT.hasControl(text.replaceAll("\x1f", "")) },
  "starts after U+0080": controls(/(?!\x80)\p{Cc}/u),
  "stops before U+009F": controls(/(?!\x9f)\p{Cc}/u),
  "allows a last line feed, as Python's $": controls(/(?!\n$)\p{Cc}/u),
  "looks only at the first character, as re.match": controls(/^\p{Cc}/u),
  "takes U+00A0 for a control": controls(/[\p{Cc}\xa0]/u),
  "takes format characters for controls": controls(/[\p{Cc}\p{Cf}]/u),
  "takes private use for controls": controls(/[\p{Cc}\p{Co}]/u),
  "takes line separators for controls": controls(/[\p{Cc}\u2028\u2029]/u),
  "looks for controls in UTF-8's bytes": { hasControl: (text) => /\p{Cc}/u.test(Buffer.from(text).toString("latin1")) },
  "drops controls": cleaning(/\p{Cc}/gu, ""),
  "turns controls into spaces": cleaning(/\p{Cc}/gu, " "),

  "allows half a surrogate pair": { hasSurrogate: () => false },
  "allows a lone low surrogate": { hasSurrogate: (text) => /[\ud800-\udbff](?![\udc00-\udfff])/.test(text) },
  "allows a high surrogate at the end": {
    hasSurrogate: (text) => /\p{Cs}/u.test(text.replace(/[\ud800-\udbff]$/, "")),
  },
  "reads half a pair as U+FFFD, as Go": { clean: (text) => text.toWellFormed() },
  "encodes half a pair as ?, as Java": cleaning(/\p{Cs}/gu, "?"),
  "refuses whole pairs too": { hasSurrogate: (text) => /[\ud800-\udfff]/.test(text) },
  "refuses U+FFFD, to make up for Go's decoder": { hasSurrogate: (text) => /[\p{Cs}\ufffd]/u.test(text) },

  "has no cap": { fits: () => true },
  "caps at 8191": { fits: (text) => text.length < 8192 },
  "caps at 8193": { fits: (text) => text.length <= 8193 },
  "counts code points, as Python and SQL": { fits: (text) => [...text].length <= 8192 },
  "counts bytes, as Go": { fits: (text) => Buffer.byteLength(text) <= 8192 },
  "counts the stored text": { fits: (_, stored) => stored.length <= 8192 },
  "counts before NFC": { fits: (_, stored) => RIGHT.trim(stored).length <= 8192 },
  "counts before trimming": { fits: (_, stored) => stored.normalize("NFC").length <= 8192 },
  "counts the escaped text": { fits: (text) => JSON.stringify(text).length - 2 <= 8192 },
  "cuts at the cap, as a varchar": { trim: (text) => RIGHT.trim(text).slice(0, 8192) },

  "writes numbers": { number: (value) => JSON.stringify(value) },
  "writes whole numbers": { number: (value) => need(Number.isInteger(value)) ?? String(value) },
  "writes numbers as strings": { number: (value) => `"${value}"` },
  "takes 0 and 1 for booleans, as Python": {
    number: (value) => need(value === 0 || value === 1) ?? String(!!value),
    hasType: (value, types) => RIGHT.hasType(typeof value === "number" ? !!value : value, types),
  },
  "writes booleans as strings": { literal: (value) => (value === null ? "null" : `"${value}"`) },
  "writes null as an empty string, as coalesce": { literal: (value) => (value === null ? '""' : String(value)) },
  "writes an empty string as null, as Oracle": { quote: (text) => (text === "" ? "null" : JSON.stringify(text)) },
  "drops nulls in data, as Gson": { keeps: (_, value, depth) => depth === 0 || value !== null },
  "drops false, as omitempty": { keeps: (_, value) => value !== false },
  "drops empty strings, as omitempty": { keeps: (_, value) => value !== "" },
  "drops a null previous_hash": { keeps: (key, value) => key !== "previous_hash" || value !== null },
  "drops event_hash at every level": { keeps: (key) => key !== "event_hash" },
  "drops fields that its struct lacks": { keeps: (key) => !key.startsWith("x_") },

  "does not sort keys": { sort: (keys) => keys },
  "sorts only the top level": { sort: (keys, depth) => (depth === 0 ? keys.sort() : keys) },
  "does not sort type ids": { sort: (keys, depth) => (depth === 1 ? keys : keys.sort(byBytes)) },
  "sorts by length, as jsonb": { sort: (keys) => keys.sort((a, b) => a.length - b.length || byBytes(a, b)) },
  "sorts by locale": { sort: (keys) => keys.sort(new Intl.Collator("en").compare) },
  "sorts without case": { sort: (keys) => keys.sort((a, b) => byBytes(a.toLowerCase(), b.toLowerCase())) },
  "sorts into an object": { sort: (keys) => Object.keys(pick({}, keys.sort(byBytes))) },
  "normalises keys": { key: (key) => JSON.stringify(RIGHT.trim(key.normalize("NFC"))) },

  "hashes unknown top-level fields": { body: ({ event_hash, anchor_witness, ...rest }) => RIGHT.body(rest) && rest },
  "hashes anchor_witness": hashing((body, record) => ({
    ...body,
    ...("anchor_witness" in record && pick(record, ["anchor_witness"])),
  })),
  "leaves out previous_hash": hashing(({ previous_hash, ...rest }) => rest),
  "fills in absent fields with null": hashing((body) => {
    const data = body.extensions?.["caller-governance"];
    if (!isObject(data)) return body;
    return { ...body, extensions: { ...body.extensions, "caller-governance": { flagged: null, ...data } } };
  }),
  "hashes only the first extension": hashing((body) => ({
    ...body,
    extensions: pick(body.extensions, Object.keys(body.extensions).slice(0, 1)),
  })),
  "drops .000, as Java's Instant": cleaning(/\.000Z$/, "Z"),
  "drops trailing zeros, as Go's RFC3339Nano": cleaning(/(?<=:\d\d\.\d+)0+Z$/, "Z"),
};

/** Mistakes between the form and its digest. */
export const HASH_MISTAKES = {
  "encodes as Latin-1": { bytes: (form) => Buffer.from(form, "latin1") },
  "hashes a line feed too, as echo": { bytes: (form) => Buffer.from(`${form}\n`) },
  "hashes as many bytes as there are characters": { bytes: (form) => Buffer.from(form).subarray(0, form.length) },
  "reads backslashes as escapes, as ::bytea": { bytes: (form) => Buffer.from(form.replaceAll("\\\\", "\\")) },
  "writes capitals, as .NET": { hex: (digest) => digest.toString("hex").toUpperCase() },
  "drops leading zeros, as BigInteger": { hex: (digest) => digest.toString("hex").replace(/^0+/, "") },
};

/** No conforming record has the keys that show these, so a verifier refuses the record either way. */
export const KEY_MISTAKES = {
  "sorts keys by UTF-16 units, as JavaScript and Java": { sort: (keys) => keys.sort() },
  "does not escape keys": { key: (key) => `"${key}"` },
};
