import { BODY, byBytes, isObject, need, OUTCOMES, RIGHT, TIME } from "./steps.js";

const orTime = (pattern) => ({ isTime: (text) => RIGHT.isTime(text) || pattern.test(text) });
const butTime = (test) => ({ isTime: (text) => RIGHT.isTime(text) && test(text) });
const ordering = (compare) => ({ precedes: (a, b) => compare(a, b) < 0 });
const before = (change) => ({ parse: (text) => change(RIGHT.parse(text)) });
const reading = (change) => ({ read: (texts) => change(RIGHT.read(texts)) });
const policy = (pattern) => ({
  matches: (text, own) => (own.includes("@") ? pattern.test(text) : RIGHT.matches(text, own)),
});
const parses = (text) => {
  try {
    return isObject(JSON.parse(text));
  } catch {
    return false;
  }
};

/** Mistakes that show only in a verdict on records. */
export const VERDICT_MISTAKES = {
  "takes a missing tool_name for null": {
    body: (record) => RIGHT.body(Object.assign(record, { tool_name: null, ...record })),
  },
  "takes a missing previous_hash for null": {
    body: (record) => RIGHT.body(Object.assign(record, { previous_hash: null, ...record })),
  },
  "does not check the time": { isTime: () => true },
  "checks only the time's shape": { isTime: (text) => TIME.test(text) },
  "lets Date.parse roll 30 February over": { isTime: (text) => TIME.test(text) && !Number.isNaN(Date.parse(text)) },
  "allows 29 February in any year": orTime(/^\d{4}-02-29T12:00:00\.000Z$/),
  "has a leap day every fourth year": orTime(/^\d\d00-02-29T12:00:00\.000Z$/),
  "has no leap day in 2000": butTime((text) => !text.includes("00-02-29")),
  "allows an offset": orTime(/\.\d{3}\+00:00$/),
  "allows no milliseconds": orTime(/:\d\d:\d\dZ$/),
  "allows microseconds, as %f": orTime(/\.\d{6}Z$/),
  "allows a lowercase z": { isTime: (text) => RIGHT.isTime(text.toUpperCase()) },
  "allows a space for the T, as SQL": { isTime: (text) => RIGHT.isTime(text.replace(" ", "T")) },
  "allows a comma, as Go": { isTime: (text) => RIGHT.isTime(text.replace(",", ".")) },
  "allows other digits, as Python's \\d": { isTime: (text) => RIGHT.isTime(text.normalize("NFKC")) },
  "does not anchor the time's end": { isTime: (text) => RIGHT.isTime(text.slice(0, 24)) },
  "refuses the future": butTime((text) => Date.parse(text) < Date.now() + 1e9),
  "refuses a time that is falsy": butTime((text) => Date.parse(text)),
  "repairs the time first": before((record) =>
    record?.occurred_at ? { ...record, occurred_at: new Date(record.occurred_at).toJSON() } : record,
  ),

  "allows any outcome": { isOutcome: (value) => typeof value === "string" },
  "allows upstream's outcome recorded": { isOutcome: (value) => [...OUTCOMES, "recorded"].includes(value) },
  "ignores an outcome's case": { isOutcome: (value) => OUTCOMES.includes(value.toLowerCase()) },
  "finds an outcome in a string": {
    isOutcome: (value) => typeof value === "string" && OUTCOMES.join().includes(value),
  },
  "lacks the outcome error": { isOutcome: (value) => OUTCOMES.slice(0, 3).includes(value) },
  "demands UUIDs": { isId: (value) => /^[0-9a-f-]{36}$/i.test(value) },
  "allows a null id": { isId: (value) => value === null || RIGHT.isId(value) },
  "allows any id that is truthy": { isId: (value) => Boolean(value) },
  "demands a tool_name": { isTool: (value) => typeof value === "string" },
  "allows any tool_name": { isTool: () => true },
  "allows any event_type": { isEventType: () => true },
  "knows only tool_call": { isEventType: (value) => value === "tool_call" },
  "refuses unknown top-level fields": {
    allowsOthers: (record) =>
      Object.keys(record).every((key) => [...BODY, "event_hash", "anchor_witness"].includes(key)),
  },
  "refuses numbers in unknown fields": {
    allowsOthers: (record) => Object.values(record).every((value) => typeof value !== "number"),
  },
  "refuses controls in unknown fields": {
    allowsOthers: (record) => !Object.values(record).some((value) => /\n/.test(value)),
  },
  "refuses a null anchor_witness": { allowsOthers: (record) => !("anchor_witness" in record) },
  "reads keys in any case, as Go": before((record) =>
    record?.event_id || record?.EVENT_ID
      ? Object.fromEntries(Object.entries(record).map(([key, value]) => [key.toLowerCase(), value]))
      : record,
  ),

  "allows no extensions": { hasExtensions: isObject },
  "allows only one extension": { hasExtensions: (value) => isObject(value) && Object.keys(value).length === 1 },
  "demands caller-governance": { hasExtensions: (value) => isObject(value) && "caller-governance" in value },
  "checks only the first extension": { typesToCheck: (extensions) => Object.keys(extensions).slice(0, 1) },
  "checks only the last extension": { typesToCheck: (extensions) => Object.keys(extensions).slice(-1) },
  "ignores unknown extensions beside a known one": {
    typesToCheck(extensions, entries) {
      const known = Object.keys(extensions).filter((type) => entries.has(type));
      return need(known.length > 0) ?? known;
    },
  },
  "finds a type id on the prototype": {
    typesToCheck: (extensions) => Object.keys(extensions).filter((type) => !(type in {})),
  },
  "ignores a type id's case": { entryOf: (type, entries) => entries.get(type.toLowerCase()) },
  "has no required fields": { has: () => true },
  "wants a required field to be truthy": { has: (data, name) => Boolean(data[name]) },
  "checks no types": { hasType: () => true },
  "allows null anywhere": { hasType: (value, types) => value === null || RIGHT.hasType(value, types) },
  "allows null nowhere": { hasType: (value, types) => value !== null && RIGHT.hasType(value, types) },
  "skips falsy values": { hasType: (value, types) => value === false || RIGHT.hasType(value, types) },
  "allows a boolean as a string": { hasType: (value, types) => value === "true" || RIGHT.hasType(value, types) },
  "has open vocabularies": { isWord: () => true },
  "ignores a word's case": { isWord: (value, words) => words.includes(value?.toLowerCase?.() ?? value) },
  "does not check policy_id": policy(/^/),
  "only looks for / and @ in policy_id": policy(/^(?=.*\/)(?=.*@)/s),
  "allows an empty scope": policy(/^.*\/.+@.+$/s),
  "allows an empty name": policy(/^.+\/.*@.+$/s),
  "allows an empty revision": policy(/^.+\/[^/@]+@.*$/s),
  "allows no slash in a scope": policy(/^[^/]+\/[^/@]+@.+$/s),
  "allows no colon in a scope": policy(/^[^:]+\/[^/@]+@.+$/s),
  "wants a number as the revision": policy(/^.+\/[^/@]+@\d+$/s),
  "does not check a digest": { isDigest: () => true },
  "does not check a digest's hex": { isDigest: (text) => /^[^:]+:.+$/.test(text) },
  "does not anchor a digest": { isDigest: (text) => /^[^:]+:[0-9a-f]+/i.test(text) },
  "allows a sign before a digest's hex": { isDigest: (text) => RIGHT.isDigest(text.replace(":+", ":")) },
  "allows only SHA-256 evidence": { isDigest: (text) => /^sha256:[0-9a-f]{64}$/i.test(text) },

  "does not check a set": { isSet: () => true },
  "allows a bare name for a set": { isSet: (text) => (text.startsWith("[") ? RIGHT.isSet(text) : text !== "") },
  'allows "[]"': { spells: (text, members) => JSON.stringify(members) === text },
  "does not check a set's spelling": { spells: (_, members) => members.length > 0 },
  "allows spaces in a set": { spells: (text, members) => RIGHT.spells(text.replaceAll('", "', '","'), members) },
  "allows escapes in a set": { spells: (text, members) => members.length > 0 && !/^\[ |", "/.test(text) },
  "allows an empty element": { isMember: (member) => member === "" || RIGHT.isMember(member) },
  "allows a padded element": { isMember: (member) => typeof member === "string" && RIGHT.isMember(RIGHT.trim(member)) },
  "allows a decomposed element": {
    isMember: (member) => typeof member === "string" && RIGHT.isMember(member.normalize()),
  },
  "allows a control in an element": {
    isMember: (member) => typeof member === "string" && RIGHT.isMember(member.replace(/\p{Cc}/gu, "")),
  },
  "allows a repeated element": { precedes: (a, b) => byBytes(a, b) <= 0 },
  "allows any order in a set": { precedes: (a, b) => a !== b },
  "sorts a set by UTF-16 units": { precedes: (a, b) => a < b },
  "sorts a set by locale": ordering(new Intl.Collator("en").compare),
  "sorts a set once it is quoted": ordering((a, b) => byBytes(JSON.stringify(a), JSON.stringify(b))),
  "does not check the allow-list": { isWords: () => true },
  "refuses an empty allow-list": { words: (text) => text.split(" ") },
  "splits the allow-list at any run of spaces": { words: (text) => text.split(" ").filter(Boolean) },
  "splits the allow-list at commas too": { words: (text) => (text === "" ? [] : text.split(/[ ,]/)) },
  "binds no outcome": { agrees: () => true },
  "binds nothing beside another extension": {
    agrees: (record, bound) => Object.keys(record.extensions).length > 1 || RIGHT.agrees(record, bound),
  },
  "allows a stricter outcome always": {
    agrees: ({ outcome }, bound) => !bound || OUTCOMES.indexOf(outcome) >= OUTCOMES.indexOf(bound[0]),
  },
  "allows only the first bound outcome": { agrees: (record, bound) => RIGHT.agrees(record, bound?.slice(0, 1)) },

  "skips lines that are not JSON": { read: (texts) => RIGHT.read(texts.filter(parses)) },
  "forgives a torn last line": { read: (texts) => RIGHT.read(parses(texts.at(-1)) ? texts : texts.slice(0, -1)) },
  "splits lines as Python's splitlines": {
    read: (texts) => RIGHT.read(texts.flatMap((text) => text.split(/[\u2028\u2029]/))),
  },
  "has lines of 64 KiB, as Go's Scanner": {
    read: (texts) => need(texts.every((text) => Buffer.byteLength(text) < 65536)) ?? RIGHT.read(texts),
  },
  "drops a repeated line": { read: (texts) => RIGHT.read([...new Set(texts)]) },
  "sorts by time": reading((records) => records.sort((a, b) => byBytes(a.occurred_at, b.occurred_at))),
  "sorts by time and id, as ORDER BY": reading((records) =>
    records.sort((a, b) => byBytes(a.occurred_at + a.event_id, b.occurred_at + b.event_id)),
  ),
  "reads only the first 100": reading((records) => records.slice(0, 100)),
  "validates only the first record": { validates: (index) => index === 0 },
  "validates only the last record": { validates: (index, count) => index === count - 1 },
  "validates all but the first": { validates: (index) => index > 0 },
  "validates only the first 100": { validates: (index) => index < 100 },
  "checks no extension of an error": {
    validate(record, entries) {
      if (record.outcome !== "error") RIGHT.validate(record, entries);
    },
  },
  "skips the link of an error": {
    follows: (record, earlier) => record.outcome === "error" || RIGHT.follows(record, earlier),
  },
  "compares the first 36 characters of ids": {
    isNew: (record, earlier) => earlier.every((each) => each.event_id.slice(0, 36) !== record.event_id.slice(0, 36)),
  },
  "checks no hash": { hashMatches: () => true },
  "skips the first hash": { hashMatches: (stored, computed, index) => index === 0 || stored === computed },
  "skips the last hash of a chain": {
    hashMatches: (stored, computed, index, count) => (index > 0 && index === count - 1) || stored === computed,
  },
  "checks only the last hash": {
    hashMatches: (stored, computed, index, count) => index < count - 1 || stored === computed,
  },
  "skips an absent or empty hash": { hashMatches: (stored, computed) => !stored || stored === computed },
  "ignores a hash's case": { hashMatches: (stored, computed) => stored.toLowerCase() === computed },
  "compares a hash's start": {
    hashMatches: (stored, computed) => stored.length === 64 && stored.startsWith(computed.slice(0, 16)),
  },
  "compares hashes up to the shorter, as zip": {
    hashMatches: (stored, computed) => stored !== "" && computed.startsWith(stored),
  },
  "allows sha256: before a hash": { hashMatches: (stored, computed) => stored.replace("sha256:", "") === computed },
  "allows any first link": { starts: () => true },
  "allows a falsy first link": { starts: (link) => !link },
  "allows zeros as the first link": { starts: (link) => link === null || /^0+$/.test(link) },
  "checks no link": { follows: () => true },
  "skips the first link": { follows: (record, earlier) => earlier.length === 1 || RIGHT.follows(record, earlier) },
  "checks only the first link": { follows: (record, earlier) => earlier.length > 1 || RIGHT.follows(record, earlier) },
  "skips the link between pages": {
    follows: (record, earlier) => earlier.length % 100 === 0 || RIGHT.follows(record, earlier),
  },
  "skips a falsy link": { follows: (record, earlier) => !record.previous_hash || RIGHT.follows(record, earlier) },
  "allows a link to any earlier record": {
    follows: (record, earlier) => earlier.some((each) => each.event_hash === record.previous_hash),
  },
  "ignores a link's case": {
    follows: (record, earlier) => record.previous_hash.toLowerCase() === earlier.at(-1).event_hash,
  },
  "wants time to advance": {
    follows: (record, earlier) => record.occurred_at > earlier.at(-1).occurred_at && RIGHT.follows(record, earlier),
  },
  "allows a repeated id": { isNew: () => true },
  "compares an id with the last only": { isNew: (record, earlier) => RIGHT.isNew(record, earlier.slice(-1)) },
  "remembers 100 ids": { isNew: (record, earlier) => RIGHT.isNew(record, earlier.slice(-100)) },
  "remembers 1,024 ids": { isNew: (record, earlier) => RIGHT.isNew(record, earlier.slice(-1024)) },
  "forgets the first id": { isNew: (record, earlier) => RIGHT.isNew(record, earlier.slice(1)) },
  "ignores an id's case": {
    isNew: (record, earlier) => earlier.every((each) => each.event_id.toLowerCase() !== record.event_id.toLowerCase()),
  },
  "keeps ids in an object": { isNew: (record, earlier) => !(record.event_id in {}) && RIGHT.isNew(record, earlier) },
};
