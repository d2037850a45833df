// All that is decided about one server is in one file, so that a pin and the note of who approved it change together.
import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isObject, type JsonObject } from "@audit-record/core/internal";
import { type Change, evidenceOf, idOf, type Severity } from "../pins/change.js";
import type { Subject } from "../pins/definition.js";
import { exists, hasTexts, OWNER_ONLY, readDocument, syncDirectory, writeDocument } from "./directory.js";

export const PIN_FILE = "pins.json";
const MAX_EVIDENCE_BYTES = 64 * 2 ** 20;

/** What an approver decided about a change. */
export interface ChangeDecision {
  decision: "approved" | "denied";
  approver: string;
  decidedAt: string;
  /** The tool's name, or null for the server's instructions. */
  tool: Subject;
  severity: Severity;
  evidenceHash: string;
}

/** A change that has not been approved. A denied one is remembered, so that it does not ask again. */
export interface KeptChange extends Change {
  foundAt: string;
  isDenied: boolean;
}

/** The content of `pins.json`. */
export interface PinFile {
  server: string;
  /** Counts the approvers' decisions. Nothing else can overturn a verdict that a proxy has reached. */
  revision: number;
  isSettled: boolean;
  pins: { tool: Subject; definition: unknown }[];
  changes: KeptChange[];
  unrecorded: ChangeDecision[];
}

/** Where a server's files are. */
export function serverDirectory(state: string, server: string): string {
  return join(state, "servers", serverKey(server));
}

/** Reads a server's file. Only a server with no directory is new: a directory without the file is damaged. */
export function readPinFile(directory: string): PinFile | undefined {
  if (!exists(directory)) return undefined;
  const belongsHere = (file: JsonObject): boolean => serverKey(String(file.server)) === basename(directory);
  return readDocument(join(directory, PIN_FILE), (file) => isPinFile(file) && belongsHere(file));
}

/** Replaces a server's file. The caller holds the lock. */
export function writePinFile(directory: string, file: PinFile): void {
  // A new directory gets its name only once the file is in it, so that a kill leaves nothing that looks like damage.
  const target = exists(directory) ? directory : `${directory}.draft`;
  mkdirSync(target, { recursive: true, mode: OWNER_ONLY.directory });
  writeDocument(join(target, PIN_FILE), file, { durable: true });
  if (target === directory) return;
  renameSync(target, directory);
  syncDirectory(dirname(directory));
}

/** Keeps the text behind each change's `evidence_hash`, one a line. Past the limit, only what an approver decided. */
export function keepEvidence(directory: string, changes: readonly Change[], { isDecided = false } = {}): void {
  if (changes.length === 0) return;
  const path = join(directory, "evidence.jsonl");
  // The first line break ends a line that a kill may have cut short.
  const text = `\n${changes.map(evidenceOf).join("\n")}\n`;
  const size = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) + Buffer.byteLength(text);
  if (isDecided || size <= MAX_EVIDENCE_BYTES) appendFileSync(path, text, { mode: OWNER_ONLY.file });
}

function serverKey(server: string): string {
  return idOf(JSON.stringify(server));
}

function isPinFile({ server, revision, isSettled, pins, changes, unrecorded }: JsonObject): boolean {
  const isChange = (change: JsonObject): boolean =>
    hasTexts(change, "id", "severity", "evidenceHash", "foundAt") && "old" in change && "new" in change;
  return (
    typeof server === "string" &&
    Number.isSafeInteger(revision) &&
    typeof isSettled === "boolean" &&
    isListOf(pins, (pin) => "definition" in pin) &&
    isListOf(changes, isChange) &&
    isListOf(unrecorded, (each) => hasTexts(each, "decision", "approver", "decidedAt", "severity", "evidenceHash"))
  );
}

function isListOf(list: unknown, hasShape: (item: JsonObject) => boolean): boolean {
  const hasSubject = ({ tool }: JsonObject): boolean => tool === null || typeof tool === "string";
  return Array.isArray(list) && list.every((item) => isObject(item) && hasSubject(item) && hasShape(item));
}
