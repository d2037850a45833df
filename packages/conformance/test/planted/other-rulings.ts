import { allExtensions } from "@audit-record/extensions";
import { byBytes, isObject, MANIFEST, need, RIGHT, TIME } from "./steps.js";

const UPSTREAM_TYPES = /^(tool_call|server_discovery|admission_recheck)$/;
// A provisional type is registered only here, so the event types of its entry bind whoever claims to know it.
const isListedByProvisional = (eventType, record) =>
  allExtensions.some(({ type, entry }) => {
    const { status, eventTypes } = entry["x-registration"];
    return (
      status === "provisional" && Object.hasOwn(record.extensions ?? {}, type) && Object.hasOwn(eventTypes, eventType)
    );
  });
const strictly = (pattern) => (text, own) => RIGHT.matches(text, own) && (!own.includes("@") || pattern.test(text));
const normal = (value) => (typeof value === "string" ? RIGHT.normalise(value) : value);

/** Readings of the contract that are not ours, and that conform all the same. */
export const OTHER_RULINGS = {
  "judges values once they are trimmed": {
    isOutcome: (value) => RIGHT.isOutcome(normal(value)),
    isTime: (text) => RIGHT.isTime(normal(text)),
    isValid: (value, schema) => RIGHT.isValid(normal(value), schema),
  },
  "gives arrays a form": {
    array(items) {
      return `[${items.map((item) => this.write(item))}]`;
    },
  },
  "breaks a long run of accents, as Go": { nfc: (text) => RIGHT.nfc(text).replace(/\p{M}{30}(?=\p{M})/gu, "$&\u034f") },
  "allows nested objects": { allowsUnregistered: () => true },
  "gives nested objects no form": { keeps: (_, value, depth) => need(depth < 2 || !isObject(value)) ?? true },
  "refuses unregistered fields": { allowsUnregistered: () => false },
  "refuses keys that are not registry names": { key: (key) => need(/^[a-z][a-z_-]*$/.test(key)) ?? `"${key}"` },
  "refuses unlisted event types": {
    isEventType: (value, record) =>
      typeof value === "string" && (UPSTREAM_TYPES.test(value) || isListedByProvisional(value, record)),
  },
  "allows a leap second and hour 24": {
    isTime: (text) => TIME.test(text) && RIGHT.isTime(text.replace(":60.000Z", ":59.000Z").replace("T24:00", "T00:00")),
  },
  "has years from 1000": { isTime: (text) => RIGHT.isTime(text) && text >= "1" },
  "tolerates an unknown drift_status": {
    isWord: (value, words) => words.includes("observed") || words.includes(value),
  },
  "allows empty ids": { isId: (value) => typeof value === "string" },
  "refuses an empty tool_name": { isTool: (value) => value !== "" && RIGHT.isTool(value) },
  "ignores anchor_witness": { allowsOthers: () => true },
  "allows several segments": {
    follows: (record, earlier) => record.previous_hash === null || RIGHT.follows(record, earlier),
  },
  "passes an empty trail": { read: (texts) => texts.map(RIGHT.parse) },
  "refuses time that goes backwards": {
    follows: (record, earlier) => record.occurred_at >= earlier.at(-1).occurred_at && RIGHT.follows(record, earlier),
  },
  "refuses a field that is both absent and null": {
    isNew(record, earlier) {
      const forms = [record, ...earlier]
        .flatMap(({ extensions }) => extensions["caller-governance"] ?? [])
        .map((data) => data.session_id);
      return !(forms.includes(null) && forms.includes(undefined)) && RIGHT.isNew(record, earlier);
    },
  },
  "binds nothing to hold": {
    bound: (data, binding) => (data.quarantine_decision === "hold" ? undefined : RIGHT.bound(data, binding)),
  },
  "binds hold to deferred, and release to allowed": {
    bound: (data, binding) =>
      ({ hold: ["deferred"], release: ["allowed"] })[data.quarantine_decision] ?? RIGHT.bound(data, binding),
  },
  "binds exactly, even error and with several extensions": {
    agrees: ({ outcome }, bound) => !bound || bound.includes(outcome),
  },
  "allows only plain characters in a policy's name and revision": { matches: strictly(/^[^@]+\/[\w.-]+@[\w.-]+$/) },
  "wants whole bytes in a digest": { isDigest: (text) => RIGHT.isDigest(text) && /:(..)+$/.test(text) },
  "allows a repeated tool name": {
    isWords: (text) =>
      RIGHT.words(text).every((word, at, all) => RIGHT.isMember(word) && byBytes(all[at - 1] ?? "", word) <= 0),
  },
  "allows any algorithm in a manifest": { isStrong: () => true },
  "refuses an event that claims a time": {
    toRecord: (events) => need(events.every((event) => !event.occurred_at)) ?? RIGHT.toRecord(events),
  },
  "knows only sha-256": { isStrong: (name) => name === "sha-256" },
  "allows any hash but MD5 and SHA-1": { isStrong: (name) => !/^(md5|sha-?1)$/i.test(name) },
  "wants a URL, one version and no other keys in a manifest": {
    manifest(manifest) {
      RIGHT.manifest(manifest);
      need(Object.keys(manifest).length === MANIFEST.length && /^https:\S+$/.test(manifest.verification_procedure_ref));
      need(manifest.canonical_form_version === "audit-record-contract/1");
    },
  },
};
