import { createHash } from "node:crypto";
import { isObject } from "@audit-record/core/internal";
import { canonicalJson, essentialsOf, type Subject } from "./definition.js";

/** How serious a change is. Changed words are `high`, since the model reads them as instructions. */
export type Severity = "low" | "medium" | "high";

/** A definition that differs from its pin, or has none. */
export interface Change {
  /** Names this pair of definitions on this server, so that an approval cannot apply to any other. */
  id: string;
  /** The tool's name, or null for the server's instructions. */
  tool: Subject;
  /** The pinned definition, whole, or null if there is none. */
  old: unknown;
  /** The definition that the server gave, whole. */
  new: unknown;
  severity: Severity;
  /** `sha256:` and the hash of `{"new":…,"old":…}` in the form of RFC 8785. */
  evidenceHash: string;
}

/** One field that differs. The side that lacks the field is undefined. */
export interface Difference {
  path: string[];
  old: unknown;
  new: unknown;
}

/** The two definitions of a change. */
export type Definitions = Pick<Change, "tool" | "old" | "new">;

/** Describes the step from a pinned definition to another. */
export function describeChange(server: string, definitions: Definitions): Change {
  const { tool, old, new: fresh } = definitions;
  const id = idOf(canonicalJson([server, tool, essentialsOf(tool, old), essentialsOf(tool, fresh)]));
  const evidenceHash = `sha256:${sha256(evidenceOf(definitions))}`;
  return { id, tool, old, new: fresh, severity: severityOf(definitions), evidenceHash };
}

/** Lists the fields whose difference is drift. A list counts as one value. */
export function diffDefinitions({ tool, old, new: fresh }: Definitions): Difference[] {
  return diffValues([], essentialsOf(tool, old), essentialsOf(tool, fresh));
}

/** The text whose hash is a change's `evidence_hash`. */
export function evidenceOf({ old, new: fresh }: Definitions): string {
  return canonicalJson({ old, new: fresh });
}

/** An id for a text. It has 128 bits, so that a server cannot prepare a harmless and a harmful text with one id. */
export function idOf(text: string): string {
  return sha256(text).slice(0, 32);
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function diffValues(path: string[], old: unknown, fresh: unknown): Difference[] {
  if (!isObject(old) || !isObject(fresh)) {
    return canonicalJson(old) === canonicalJson(fresh) ? [] : [{ path, old, new: fresh }];
  }
  const [before, after] = [new Map(Object.entries(old)), new Map(Object.entries(fresh))];
  const keys = [...new Set([...before.keys(), ...after.keys()])].sort();
  return keys.flatMap((key) => diffValues([...path, key], before.get(key), after.get(key)));
}

function severityOf(definitions: Definitions): Severity {
  if (definitions.tool === null) return "high";
  if (definitions.old === null) return "medium";
  const differences = diffDefinitions(definitions);
  if (differences.some(changesDescription)) return "high";
  return differences.every(({ path }) => path[0] === "title" || path.join(".") === "annotations.title")
    ? "low"
    : "medium";
}

// A parameter's description reaches the model just as the tool's own does.
function changesDescription({ path, old, new: fresh }: Difference): boolean {
  if (path.at(-1) === "description" && path.at(-2) !== "properties") return true;
  return canonicalJson(descriptionsIn(old)) !== canonicalJson(descriptionsIn(fresh));
}

function descriptionsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value)
    .flatMap(([key, member]) => (key === "description" && typeof member === "string" ? member : descriptionsIn(member)))
    .sort();
}
