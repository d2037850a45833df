import { readFileSync } from "node:fs";
import { AuditRecordError, type Extension, type ExtensionEntry } from "@audit-record/core";
import { deriveVectors } from "./derive/extension.js";
import { validateVectorFile } from "./generated/validate-vector.js";
import type { Vector, VectorFile } from "./generated/vector.js";
import { selectVectors } from "./select.js";
import { complaintOf } from "./subject.js";

// By way of dist/, so that the source finds them too.
const SHIPPED = new URL("../dist/vectors/", import.meta.url);

/** Which vectors to take. */
export interface VectorOptions {
  /** Proposed extensions, whose vectors are derived from their entries and added. Registered ones are always there. */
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
  const vectors = [
    ...shippedFiles().flatMap((file) => file.vectors),
    ...proposed(options.extensions ?? []).flatMap(({ entry }) => deriveVectors(entry)),
  ];
  return options.only?.length ? selectVectors(vectors, options.only) : vectors;
}

/** The extensions that the shipped vectors come from, and any others among `extra`. */
export function knownExtensions(extra: readonly Extension[] = []): Extension[] {
  return [...registered(), ...proposed(extra)];
}

/** The types that a verifier is taken to know: all of `extensions`, but for the provisional ones that we ship. */
export function assumedTypes(extensions: readonly Extension[]): string[] {
  const ours = registered().filter(hasProvisionalStatus);
  return extensions.map(({ type }) => type).filter((type) => !ours.some((each) => each.type === type));
}

export function hasProvisionalStatus({ entry }: Extension): boolean {
  return entry["x-registration"].status === "provisional";
}

function registered(): Extension[] {
  const entries = shippedFiles().flatMap((file) => (file.entry ? [file.entry as unknown as ExtensionEntry] : []));
  return entries.map((entry) => ({ type: entry["x-registration"].type, entry }));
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
