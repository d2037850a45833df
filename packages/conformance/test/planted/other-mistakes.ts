import { createHash } from "node:crypto";
import { MANIFEST, pick, RIGHT } from "./steps.js";

export const MANIFEST_MISTAKES = {
  "accepts any manifest": { manifest: () => {} },
  ...Object.fromEntries(
    MANIFEST.filter((field) => field !== "chain_algorithm").map((optional) => [
      `does not require ${optional}`,
      { declares: (value, field) => field === optional || RIGHT.declares(value) },
    ]),
  ),
  "assumes SHA-256": { manifest: (manifest) => RIGHT.manifest({ chain_algorithm: "sha-256", ...manifest }) },
  "wants only the keys": { declares: (value) => value !== undefined },
  "allows empty values": { declares: (value) => typeof value === "string" },
  "allows any truthy value": { declares: (value) => Boolean(value) },
  "has a closed list of storage mechanisms": {
    declares: (value, field) => RIGHT.declares(value) && (field !== "storage_mechanism" || /^\S+$/.test(value)),
  },
};

/** The contract does not ask a checker of manifests to judge the algorithm, so only rulings catch these. */
export const ALGORITHM_MISTAKES = {
  "allows any algorithm": { isStrong: () => true },
  "forbids only MD5": { isStrong: (name) => !/md5/i.test(name) },
  "forbids weak hashes only in small letters": { isStrong: (name) => !/^(md5|sha-?1)$/.test(name) },
  "forbids sha1 but not sha-1": { isStrong: (name) => !/^(md5|sha1)$/i.test(name) },
};

const withData = (change) => ({
  toRecord: (events) =>
    events.map((event) => ({
      ...event,
      extensions: Object.fromEntries(Object.entries(event.extensions).map(([type, data]) => [type, change(data)])),
    })),
});
const without = (unwanted) =>
  withData((data) =>
    pick(
      data,
      Object.keys(data).filter((key) => !unwanted(data[key], key)),
    ),
  );
const unchecked = {
  seal: (record) => ({ ...record, event_hash: createHash("sha256").update(lax.form(record)).digest("hex") }),
};
const lax = { ...RIGHT, hasControl: () => false, fits: () => true };
let lastHash = null;

export const EMISSION_MISTAKES = {
  "records nothing": { toRecord: () => [] },
  "records only what is allowed": { toRecord: (events) => events.filter(({ outcome }) => outcome === "allowed") },
  "does not record errors": { toRecord: (events) => events.filter(({ outcome }) => outcome !== "error") },
  "does not record an expired session": {
    toRecord: (events) => events.filter((event) => event.event_type !== "session_expired"),
  },
  "loses the last event": { toRecord: (events) => (events.length > 1 ? events.slice(0, -1) : events) },
  "loses what overflows its buffer": { toRecord: (events) => events.slice(0, 128) },
  "merges identical events": {
    toRecord: (events) => [...new Map(events.map((event) => [JSON.stringify(event), event])).values()],
  },
  "records the last event twice": { toRecord: (events) => [...events, events.at(-1)] },
  "records newest first": { toRecord: (events) => events.toReversed() },
  "records every outcome as allowed": {
    toRecord: (events) => events.map((event) => ({ ...event, outcome: "allowed" })),
  },
  "records a null tool_name as empty": {
    toRecord: (events) => events.map((event) => ({ ...event, tool_name: event.tool_name ?? "" })),
  },
  "records one extension": {
    toRecord: (events) =>
      events.map((event) => ({
        ...event,
        extensions: pick(event.extensions, Object.keys(event.extensions).slice(0, 1)),
      })),
  },
  "keeps the fields of the event before": {
    toRecord(events) {
      const reused = {};
      const decode = ([type, data]) => {
        reused[type] = { ...reused[type], ...data };
        return [type, reused[type]];
      };
      return events.map((event) => ({
        ...event,
        extensions: Object.fromEntries(Object.entries(event.extensions).map(decode)),
      }));
    },
  },
  "lowers the case of tool_name": {
    toRecord: (events) => events.map((event) => ({ ...event, tool_name: event.tool_name?.toLowerCase() ?? null })),
  },
  "drops session_id": without((_, key) => key === "session_id"),
  "drops null": without((value) => value === null),
  "drops false": without((value) => value === false),
  "uses the caller's time": { now: (event) => event.occurred_at ?? RIGHT.now() },
  "uses the caller's time if it is past": { now: (event) => [event.occurred_at ?? "9", RIGHT.now()].sort()[0] },
  "uses a fixed time": { now: () => "2020-01-01T00:00:00.000Z" },
  "labels local time Z": { now: () => new Date(Date.now() + 3_600_000).toISOString() },
  "writes microseconds": { now: () => RIGHT.now().replace("Z", "000Z"), ...unchecked },
  "writes +00:00": { now: () => RIGHT.now().replace("Z", "+00:00"), ...unchecked },
  "takes ids from the clock": { newId: () => String(Math.floor(Date.now() / 1000)) },
  "takes ids from the content": { newId: (event) => createHash("sha256").update(JSON.stringify(event)).digest("hex") },
  "links nothing": { linkAfter: () => null },
  "links all to the first": { linkAfter: (records) => records[0]?.event_hash ?? null },
  "starts from zeros": { linkAfter: (records) => RIGHT.linkAfter(records) ?? "0".repeat(64) },
  "goes on from the segment before": {
    linkAfter: () => lastHash,
    seal(record, entries) {
      const sealed = RIGHT.seal(record, entries);
      lastHash = sealed.event_hash;
      return sealed;
    },
  },
  "hashes before it links": {
    seal: (record) => ({ ...record, event_hash: RIGHT.hash({ ...record, previous_hash: null }) }),
  },
  "hashes text as it came": { nfc: (text) => text },
  "records forbidden text": unchecked,
};
