// A third implementation, cut into steps so that a test can replace one. It shares no code with the other two.
import { createHash, randomUUID } from "node:crypto";

const CORE = ["event_id", "occurred_at", "principal_id", "event_type", "tool_name", "outcome", "extensions"];
export const BODY = [...CORE, "previous_hash"];
export const OUTCOMES = ["allowed", "deferred", "denied", "error"];
export const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
export const MANIFEST = [
  "storage_mechanism",
  "chain_algorithm",
  "canonical_form_version",
  "verification_procedure_ref",
];

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
export const pick = (object, keys) => Object.fromEntries(keys.map((key) => [key, object[key]]));

export class Refusal extends Error {}

export function need(condition) {
  if (!condition) throw new Refusal();
}

export const RIGHT = {
  parse(text) {
    try {
      return JSON.parse(text);
    } catch {
      throw new Refusal();
    }
  },

  hasControl: (text) => /\p{Cc}/u.test(text),
  hasSurrogate: (text) => !text.isWellFormed(),
  clean: (text) => text,
  nfc: (text) => text.normalize("NFC"),
  trim: (text) => text.replace(/^ +/, "").replace(/(?<! ) +$/, ""),
  fits: (normal, _stored) => normal.length <= 8192,
  normalise(stored) {
    const text = this.clean(stored);
    need(!this.hasControl(text) && !this.hasSurrogate(text));
    const normal = this.trim(this.nfc(text));
    need(this.fits(normal, stored));
    return normal;
  },

  quote: (text) => JSON.stringify(text),
  escape: (quoted) => quoted,
  string(text, _key) {
    return this.escape(this.quote(this.normalise(text)));
  },
  number: (_value) => need(false),
  array: (_value) => need(false),
  literal: (value) => String(value),
  keeps: (_key, _value, _depth) => true,
  sort: (keys, _depth) => keys.sort(byBytes),
  key: (key) => JSON.stringify(key),
  write(value, key = "", depth = 0) {
    if (typeof value === "string") return this.string(value, key);
    if (typeof value === "number") return this.number(value);
    if (Array.isArray(value)) return this.array(value);
    if (!isObject(value)) return this.literal(value);
    const keys = Object.keys(value).filter((each) => this.keeps(each, value[each], depth));
    return `{${this.sort(keys, depth).map((each) => `${this.key(each)}:${this.write(value[each], each, depth + 1)}`)}}`;
  },
  body(record) {
    need(BODY.every((field) => field in record));
    return pick(record, BODY);
  },
  form(record) {
    need(isObject(record));
    return this.write(this.body(record));
  },
  bytes: (form) => Buffer.from(form),
  hex: (digest) => digest.toString("hex"),
  hash(record) {
    const bytes = this.bytes(this.form(record));
    return this.hex(createHash("sha256").update(bytes).digest());
  },

  isId: (value) => typeof value === "string" && value.trim() !== "",
  isTool: (value) => value === null || typeof value === "string",
  isEventType: (value, _record) => typeof value === "string" && value !== "",
  isTime: (text) => TIME.test(text) && new Date(text).toJSON() === text,
  isOutcome: (value) => OUTCOMES.includes(value),
  allowsOthers: (record) => (record.anchor_witness ?? null) === null,
  hasExtensions: (value) => isObject(value) && Object.keys(value).length > 0,
  typesToCheck: (extensions, _entries) => Object.keys(extensions),
  entryOf: (type, entries) => entries.get(type),
  validate(record, entries) {
    need(this.isId(record.event_id) && this.isId(record.principal_id) && this.isTool(record.tool_name));
    need(typeof record.occurred_at === "string" && this.isTime(record.occurred_at));
    need(this.isEventType(record.event_type, record) && this.isOutcome(record.outcome));
    need(this.allowsOthers(record) && this.hasExtensions(record.extensions));
    for (const type of this.typesToCheck(record.extensions, entries)) {
      const [entry, data] = [this.entryOf(type, entries), record.extensions[type]];
      need(entry && isObject(data) && (entry.required ?? []).every((name) => this.has(data, name)));
      for (const [name, value] of Object.entries(data)) {
        const known = Object.hasOwn(entry.properties, name);
        need(known ? this.isValid(value, entry.properties[name]) : this.allowsUnregistered(value));
      }
      for (const [name, others] of Object.entries(entry.dependentRequired ?? {})) {
        need(!Object.hasOwn(data, name) || others.every((other) => Object.hasOwn(data, other)));
      }
      const { outcomeBinding, outcomeBindings = [] } = entry["x-registration"];
      for (const binding of [outcomeBinding, ...outcomeBindings]) need(this.agrees(record, this.bound(data, binding)));
    }
  },

  has: (data, name) => Object.hasOwn(data, name),
  allowsUnregistered: (value) => !isObject(value),
  hasType: (value, types) => types.includes(value === null ? "null" : typeof value),
  isWord: (value, words) => words.includes(value),
  matches: (text, pattern) => new RegExp(pattern, "u").test(text),
  size: (text) => [...text].length,
  isValid(value, { type, enum: words, pattern, format, minLength = 0, maxLength = Infinity }) {
    if (!this.hasType(value, [type].flat()) || (words && !this.isWord(value, words))) return false;
    if (typeof value !== "string") return true;
    if (this.size(value) < minLength || this.size(value) > maxLength) return false;
    const check = {
      timestamp: "isTime",
      digest: "isDigest",
      "string-set": "isSet",
      "word-set": "isWords",
      uri: "isUri",
    }[format];
    return (!pattern || this.matches(value, pattern)) && (!check || this[check](value));
  },
  isDigest: (text) => /^[^:]+:[0-9a-f]+$/i.test(text),
  isUri: (text) =>
    /^[a-z][^#]*(#[^#]*)?$/i.test(text) && !/[^!-~]|\\|%(?![0-9a-f]{2})/i.test(text) && URL.canParse(text),
  isMember(member) {
    return typeof member === "string" && member !== "" && this.normalise(member) === member;
  },
  precedes: (a, b) => byBytes(a, b) < 0,
  isOrdered(members) {
    return members.every(
      (each, index) => this.isMember(each) && (index === 0 || this.precedes(members[index - 1], each)),
    );
  },
  spells: (text, members) => members.length > 0 && JSON.stringify(members) === text,
  isSet(text) {
    const members = this.parse(text);
    return Array.isArray(members) && this.isOrdered(members) && this.spells(text, members);
  },
  words: (text) => (text === "" ? [] : text.split(" ")),
  isWords(text) {
    return this.isOrdered(this.words(text));
  },
  bound(data, binding) {
    const decision = binding && Object.hasOwn(data, binding.field) ? data[binding.field] : null;
    if (decision === null) return undefined;
    return Object.hasOwn(binding.values, decision) ? binding.values[decision] : binding.otherwise;
  },
  agrees({ outcome, extensions }, bound) {
    if (!bound || outcome === "error" || bound.includes(outcome)) return true;
    return Object.keys(extensions).length > 1 && OUTCOMES.indexOf(outcome) > OUTCOMES.indexOf(bound[0]);
  },

  read(texts) {
    need(texts.length > 0);
    return texts.map((text) => this.parse(text));
  },
  validates: (_index, _count) => true,
  hashMatches: (stored, computed, _index, _count) => stored === computed,
  starts: (link) => link === null,
  follows: (record, earlier) => record.previous_hash === earlier.at(-1).event_hash,
  isNew: (record, earlier) => earlier.every(({ event_id }) => event_id !== record.event_id),
  verify(texts, entries) {
    const records = this.read(texts);
    for (const [index, record] of records.entries()) {
      const [computed, earlier] = [this.hash(record), records.slice(0, index)];
      if (this.validates(index, records.length)) this.validate(record, entries);
      need(this.hashMatches(record.event_hash, computed, index, records.length));
      need(index === 0 ? this.starts(record.previous_hash) : this.follows(record, earlier));
      need(this.isNew(record, earlier));
    }
  },

  declares: (value, _field) => typeof value === "string" && value.trim() !== "",
  isStrong: (name) => /^sha-?(3-)?(256|384|512)/i.test(name),
  manifest(manifest) {
    need(isObject(manifest) && MANIFEST.every((field) => this.declares(manifest[field], field)));
    need(this.isStrong(manifest.chain_algorithm));
  },

  toRecord: (events) => events,
  newId: () => randomUUID(),
  now: (_event) => new Date().toISOString(),
  linkAfter: (records) => records.at(-1)?.event_hash ?? null,
  seal(record, entries) {
    this.validate(record, entries);
    return { ...record, event_hash: this.hash(record) };
  },
  emit(events, entries) {
    const records = [];
    for (const event of this.toRecord(events)) {
      const own = { event_id: this.newId(event), occurred_at: this.now(event), previous_hash: this.linkAfter(records) };
      records.push(this.seal({ ...event, ...own }, entries));
    }
    return records.map((record) => JSON.stringify(record));
  },
};

/** The implementation with some steps replaced, offering `ops`. */
export function build(changes, extensions, ops = ["canonicalize", "hash", "verify", "manifest", "emit"]) {
  const steps = { ...RIGHT, ...changes };
  const entries = new Map(extensions.map(({ type, entry }) => [type, entry]));
  const operations = {
    canonicalize: (text) => ({ canonical: steps.form(steps.parse(text)) }),
    hash: (text) => ({ hash: steps.hash(steps.parse(text)) }),
    verify: (texts) => steps.verify(texts, entries),
    manifest: (text) => steps.manifest(steps.parse(text)),
    emit: (events) => ({ records: steps.emit(events, entries) }),
  };
  // Any exception is a refusal, as it is in a verifier's exit status, so no mistake is caught by a mere crash.
  const answering = (operation) => (input) => {
    try {
      return { ok: true, ...operation(input) };
    } catch {
      return { ok: false };
    }
  };
  const answers = Object.fromEntries(ops.map((op) => [op, answering(operations[op])]));
  return { name: "planted", version: "1", extensions: [...entries.keys()], ...answers };
}
