import { isObject } from "@audit-record/core/internal";
import { type Change, describeChange } from "./change.js";
import { canonicalJson, essentialsOf, obstacleTo, type Subject } from "./definition.js";

/** `first-use` trusts the first list that a server gives. `review` trusts nothing until it is approved. */
export type PinMode = "first-use" | "review";

/** What has been trusted of one server. */
export interface Pins {
  /** The operator's name for the server. */
  server: string;
  /** Whole definitions. A server that had no instructions has null for them. */
  definitions: ReadonlyMap<Subject, unknown>;
  /** Whether the first list is over. From then on, a tool with a new name is drift. */
  isSettled: boolean;
}

/** Whether a definition may be used. */
export type PinVerdict =
  { status: "pinned" } | { status: "changed" | "new"; change: Change } | { status: "unpinnable"; problem: string };

/** A verdict, or a definition that may be used as soon as it has been pinned. */
export type Judgement = PinVerdict | { status: "first-use"; definition: unknown };

/** Judges each tool of a list, by name. An entry with no name cannot be called, and is left out. */
export function judgeTools(pins: Pins, mode: PinMode, tools: readonly unknown[]): Map<string, Judgement> {
  const byName = new Map<string, unknown[]>();
  for (const tool of tools) {
    if (!isObject(tool) || typeof tool.name !== "string") continue;
    const earlier = byName.get(tool.name);
    if (earlier) earlier.push(tool);
    else byName.set(tool.name, [tool]);
  }
  const trustsNew = mode === "first-use" && !pins.isSettled;
  return new Map(Array.from(byName, ([name, definitions]) => [name, judge(pins, name, definitions, trustsNew)]));
}

/** Judges a server's instructions. Pass undefined if it gave none. */
export function judgeInstructions(pins: Pins, mode: PinMode, instructions: unknown): Judgement {
  const definition = instructions ?? null;
  const isEmpty = definition === null || definition === "";
  if (mode === "review" && isEmpty && !pins.definitions.has(null)) return { status: "pinned" };
  return judge(pins, null, [definition], mode === "first-use");
}

function judge(pins: Pins, tool: Subject, definitions: unknown[], trustsNew: boolean): Judgement {
  const problem = definitions.map(obstacleTo).find((obstacle) => obstacle !== undefined);
  if (problem !== undefined) return { status: "unpinnable", problem };

  // A call names only the tool, so with two definitions nobody can tell which one it would run.
  const formOf = (definition: unknown): string => canonicalJson(essentialsOf(tool, definition));
  const forms = new Set(definitions.map(formOf));
  if (forms.size > 1)
    return { status: "unpinnable", problem: "the server lists it with several different definitions" };

  const [definition] = definitions;
  const old = pins.definitions.get(tool);
  if (old === undefined && trustsNew) return { status: "first-use", definition };
  if (old !== undefined && forms.has(formOf(old))) return { status: "pinned" };
  const change = describeChange(pins.server, { tool, old: old ?? null, new: definition });
  return { status: old === undefined ? "new" : "changed", change };
}
