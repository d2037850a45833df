import { readFileSync } from "node:fs";
import { AuditRecordError, type Extension, type ExtensionEntry } from "@audit-record/core";
import { deriveVectors } from "./derive/extension.js";
import { registeredVectors } from "./derive/our-readings.js";
import { validateVectorFile } from "./generated/validate-vector.js";
import type { Vector, VectorFile } from "./generated/vector.js";
import { stillValid } from "./newer-entry.js";
import { selectVectors } from "./select.js";
import { complaintOf } from "./subject.js";

// By way of dist/, so that the source finds them too.
const SHIPPED = new URL("../dist/vectors/", import.meta.url);

/** Which vectors to take. */
export interface VectorOptions {
  /**
   * Proposed extensions, whose vectors are derived from their entries and added. Registered ones are always there,
   * but a newer entry that `loadRegistry` gives for one of them replaces its vectors.
   */
  extensions?: readonly Extension[];
  /** Takes only vectors that match one of these: an id, a prefix of one, a glob, `C-REC-2`, `REQ-2.7` or a level. */
  only?: readonly string[];
}

let shipped: VectorFile[] | undefined;

/**
 * The vectors that come with this package.
 *
 * @throws `unknown-vector` if something in `only` matches nothing.
 * @example
 * ```ts
 * const chainVectors = loadVectors({ only: ["C-REC-4"] });
 * ```
 */
export function loadVectors(options: VectorOptions = {}): Vector[] {
  const known = knownExtensions(options.extensions);
  const vectors = [
    ...shippedFiles().flatMap((file) => {
      if (!file.entry) return stillValid(file.vectors, registered(), known);
      const newer = newerVersion(extensionOf(file), known);
      return newer ? registeredVectors(newer.entry) : file.vectors;
    }),
    ...proposed(options.extensions ?? []).flatMap(({ entry }) => deriveVectors(entry)),
  ];
  return options.only?.length ? selectVectors(vectors, options.only) : vectors;
}

/** The extensions that the shipped vectors come from, each in its newest version, and any others among `extra`. */
export function knownExtensions(extra: readonly Extension[] = []): Extension[] {
  return [...registered().map((each) => newerVersion(each, extra) ?? each), ...proposed(extra)];
}

/** The types that a verifier is taken to know: all of `extensions`, but for the provisional ones that we ship. */
export function assumedTypes(extensions: readonly Extension[]): string[] {
  return extensions.filter((each) => !isOptional(each)).map(({ type }) => type);
}

/** Whether an extension is a provisional one that we ship. Whoever supplies an entry means it to be tested. */
export function isOptional({ type, supersedes }: Extension): boolean {
  const ours = registered().find((each) => each.type === type);
  return !supersedes && ours?.entry["x-registration"].status === "provisional";
}

function newerVersion({ type }: Extension, extra: readonly Extension[]): Extension | undefined {
  return extra.findLast((each) => each.type === type && each.supersedes);
}

function registered(): Extension[] {
  return shippedFiles()
    .filter((file) => file.entry)
    .map(extensionOf);
}

function extensionOf(file: VectorFile): Extension {
  const entry = file.entry as unknown as ExtensionEntry;
  return { type: entry["x-registration"].type, entry };
}

function proposed(extensions: readonly Extension[]): Extension[] {
  const taken = new Set(registered().map(({ type }) => type));
  return extensions.filter(({ type }) => !taken.has(type));
}

function shippedFiles(): VectorFile[] {
  shipped ??= (readJson("index.json") as string[]).map((name) => {
    const file = readJson(name);
    if (validateVectorFile(file)) return file as VectorFile;
    throw new AuditRecordError("invalid-vectors", `${name} is no vector file: ${complaintOf(validateVectorFile)}.`);
  });
  return shipped;
}

function readJson(name: string): unknown {
  return JSON.parse(readFileSync(new URL(name, SHIPPED), "utf8"));
}
