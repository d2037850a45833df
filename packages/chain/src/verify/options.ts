import { type AuditRecord, AuditRecordError, type Extension, type Finding } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";

/** What to accept, what to demand, and whom to tell of each record. */
export interface VerifyOptions {
  /** The extensions that count as registered. */
  extensions: readonly Extension[];
  /** The JSON text of the trail's manifest. It is checked, and its hash algorithm is used. */
  manifest?: string;
  /** Warnings fail too. */
  strict?: boolean;
  /** Of the errors, only those that break `consistent` fail. */
  integrityOnly?: boolean;
  /** Accept several chains. Nothing ties them together, so a whole one could be missing or planted. */
  allowSegments?: boolean;
  /** Accept a trail with no records. */
  allowEmpty?: boolean;
  /** The hash to which the first record links, where the input is a later part of a chain. */
  after?: string;
  /** Follow the links, not the order of the input. This holds every hash in memory. */
  anyOrder?: boolean;
  /** A hash noted earlier, which must be in the chain. It vouches for its segment up to itself. */
  head?: string;
  /** Event types that must each occur. */
  requireEvents?: readonly string[];
  /** The writer stores only normalised text, so any other is an error. True if the manifest is that of a store of ours. */
  normalizedOnly?: boolean;
  /** Outside witnesses of the trail from its start, such as checkpoints. */
  anchors?: readonly Anchor[];
  /** Gets each stored `event_hash` in chain order, before the verdict is known. */
  onHash?: (hash: string) => void;
  /** Gets each record in chain order, before the verdict is known. Reading waits for a returned promise. */
  onRecord?: (seen: SeenRecord) => unknown;
}

/** Options that are no promise. */
export interface InternalVerifyOptions extends VerifyOptions {
  /** Keeps nothing for each record, for a caller that needs only `consistent`. `conforming` then means nothing. */
  ignoreRepeatedIds?: boolean;
}

/** Something kept outside a trail that can vouch for its first records. It serves one verification. */
export interface Anchor {
  onHash(hash: string): void;
  /** How many leading records it vouches for, and any way in which the trail differs from it. */
  finish(): { anchored: number; findings: Finding[] };
}

/** One record, on its way through the verifier. */
export interface SeenRecord {
  file: string | undefined;
  line: number;
  /** Its position in the whole input, as in findings. */
  record: number;
  startsSegment: boolean;
  /** As stored. Absent if it is too long or not UTF-8. */
  text: string | undefined;
  /** Absent if it cannot be hashed. */
  canonical: string | undefined;
  /** The normalised, protected fields and the stored hash. In a record that does not conform, types may be wrong. */
  value: AuditRecord | undefined;
  /** Every finding about it, without its place. A `broken-link` learns its cause only in the report. */
  findings: readonly Finding[];
}

/** A hash that the caller gave, in the form that records carry. */
export function hashOption(name: string, value: string | undefined): string | undefined {
  if (value === undefined) return undefined;
  if (/^(?:[0-9a-f]{32}){2,4}$/i.test(value)) return value.toLowerCase();
  throw new AuditRecordError(
    "invalid-option",
    `The ${name} hash must be a whole event_hash in hexadecimal, but is ${quote(value)}.`,
  );
}
