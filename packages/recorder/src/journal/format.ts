/**
 * The format `audit-record-journal/1`. Each writer has a directory of its own in the journal:
 *
 *     v1-<32 hex digits of the SHA-256 of the store's identity>-<UUIDv7>/
 *       lock                     locked by the writer while it lives, and later by whoever drains it
 *       writer.json              the format, the store's identity, and the fields that gap records carry as null
 *       000000001.after-<hash>   a segment that was sealed on to that hash, so the store may already hold it
 *       000000002                a segment that the store has never seen
 *       losses                   gap records that are owed if the writer dies, padded with newlines
 *
 * A segment goes to the store as one batch, and is then deleted. Each of its entries is a line:
 *
 *     <CRC-32 of the rest of the line> <index in the segment> <canonical record, with a null previous_hash>
 *
 * A line has a newline on both sides, so that one damaged byte never joins two entries.
 */
import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import { splitAtLink } from "@audit-record/chain/internal";
import { type Entry, toEntry } from "../entry.js";

export const JOURNAL_FORMAT = "audit-record-journal/1";
export const FILES = { lock: "lock", writer: "writer.json", losses: "losses" } as const;

const WRITER_NAME = /^v(\d+)-([0-9a-f]{32})-[0-9a-f-]{36}$/;
const SEGMENT_NAME = /^(\d{9,}|losses)(?:\.after-(\w+))?$/;
const NO_HASH = "start";
const LINE = /^([0-9a-f]{8}) ((\d{1,6}) (\{"event_id":"([^"]+)".*\}))$/s;
const LINE_START = /^[0-9a-f]{8} \d/;
const OCCURRED_AT = ',"occurred_at":"';

/** What could be read of a segment. */
export interface SegmentContents {
  /** The intact entries, each at its index. A damaged entry leaves a hole. */
  entries: Entry[];
  /** How many entries the segment held, as far as its text shows. */
  length: number;
  hasDamagedLines: boolean;
}

/** The line for an entry. */
export function encodeEntry({ prepared }: Entry, index: number): string {
  const text = `${index} {${prepared.before}null${prepared.after}`;
  return `\n${crc32(text).toString(16).padStart(8, "0")} ${text}\n`;
}

/** Reads the lines that {@link encodeEntry} wrote, passing over any that are damaged. */
export function decodeSegment(text: string): SegmentContents {
  const entries: Entry[] = [];
  let hasDamagedLines = false;
  // No later index shows how many entries were lost at the end, so their lines are counted.
  let damagedAtEnd = 0;
  for (const line of text.split("\n").map((each) => each.trim())) {
    if (line === "") continue;
    const [, checksum = "", checked = "", index, record = "", eventId = ""] = LINE.exec(line) ?? [];
    if (Number.parseInt(checksum, 16) === crc32(checked)) {
      const prepared = splitAtLink(record);
      const start = prepared.before.lastIndexOf(OCCURRED_AT) + OCCURRED_AT.length;
      const occurredAt = prepared.before.slice(start, prepared.before.indexOf('"', start));
      entries[Number(index)] = toEntry({ event_id: eventId, occurred_at: occurredAt }, prepared);
      damagedAtEnd = 0;
    } else {
      hasDamagedLines = true;
      if (damagedAtEnd === 0 || LINE_START.test(line)) damagedAtEnd++;
    }
  }
  return { entries, length: entries.length + damagedAtEnd, hasDamagedLines };
}

/** The part of a writer's name that ties it to one store. */
export function storeKey(identity: string): string {
  return createHash("sha256").update(identity).digest("hex").slice(0, 32);
}

/** The name of a writer's directory. Names of one store sort by age. */
export function writerName(key: string, uuid: string): string {
  return `v1-${key}-${uuid}`;
}

/** Reads a name that {@link writerName} gave, in this version of the format or a later one. */
export function parseWriterName(name: string): { version: number; key: string } | undefined {
  const [, version, key] = WRITER_NAME.exec(name) ?? [];
  return key === undefined ? undefined : { version: Number(version), key };
}

/** The name of a new segment. Names sort in order, and before {@link FILES.losses}. */
export function segmentName(number: number): string {
  return String(number).padStart(9, "0");
}

/** The name that a segment takes just before the store first sees it. */
export function sealedName(name: string, previousHash: string | null): string {
  return `${name}.after-${previousHash ?? NO_HASH}`;
}

/** Reads a name that {@link segmentName} or {@link sealedName} gave. */
export function parseSegmentName(name: string): { base: string; sealedAfter: string | null | undefined } | undefined {
  const [, base, hash] = SEGMENT_NAME.exec(name) ?? [];
  return base === undefined ? undefined : { base, sealedAfter: hash === NO_HASH ? null : hash };
}
