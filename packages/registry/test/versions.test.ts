// Entries that use the later keywords, and entries that are another version of a known one.
import { expect, it } from "vitest";
import { checkEntry } from "../src/check/entry.js";
import { diffEntry } from "../src/diff/entry.js";
import { loadRegistry } from "../src/index.js";
import { entryWith, registryOf, TYPE } from "./entries.js";

const BINDINGS = "/x-registration/outcomeBindings";
const NEEDS = "/dependentRequired";
const URGENT = { field: "urgent", values: { true: ["denied"] } };
const OVER = entryWith()["x-registration"].outcomeBinding;
const FIELD = { type: "string", description: "More." };

it.each([
  [{ [BINDINGS]: [URGENT], [NEEDS]: { note: ["urgent"] }, "/properties/note/format": "uri" }, []],
  [{ [BINDINGS]: [URGENT, { field: "ghost", values: {} }] }, [`${BINDINGS}/1/field`]],
  [{ [BINDINGS]: [{ field: "urgent", values: { yes: ["denied"] } }] }, [`${BINDINGS}/0/values/yes`]],
  [{ [BINDINGS]: URGENT }, [BINDINGS]],
  [{ [NEEDS]: { ghost: ["note"], note: ["spectre"] } }, [`${NEEDS}/ghost`, `${NEEDS}/note/0`]],
  [{ [NEEDS]: { note: "urgent" } }, [`${NEEDS}/note`]],
  [{ [NEEDS]: { verdict: ["note"] } }, ["/examples/0/note"]],
])("the check of %j faults %j", (edits, pointers) => {
  expect(checkEntry(entryWith(edits), TYPE).map(({ pointer }) => pointer)).toEqual(pointers);
});

it.each([
  ["a second binding on an old field", {}, { [BINDINGS]: [URGENT] }, true],
  ["a second binding on one field", {}, { [BINDINGS]: [{ field: "verdict", values: { over: ["denied"] } }] }, true],
  ["a binding on a new field", { "/properties/urgent": undefined }, { [BINDINGS]: [URGENT] }, false],
  ["a binding moved to the list", {}, { "/x-registration/outcomeBinding": undefined, [BINDINGS]: [OVER] }, false],
  ["a binding dropped from the list", { [BINDINGS]: [URGENT] }, {}, false],
  ["an old field that requires another", {}, { [NEEDS]: { note: ["urgent"] } }, true],
  ["an old field that requires a new one", {}, { "/properties/more": FIELD, [NEEDS]: { note: ["more"] } }, true],
  ["a new field that requires an old one", {}, { "/properties/more": FIELD, [NEEDS]: { more: ["note"] } }, false],
  ["a field that requires a required one", {}, { [NEEDS]: { note: ["verdict"] } }, false],
  ["a dependency removed", { [NEEDS]: { note: ["urgent"] } }, {}, false],
  ["the format uri added", {}, { "/properties/note/format": "uri" }, true],
])("the diff of %s", (_, before, after, breaking) => {
  expect(diffEntry(entryWith(before), entryWith(after)).some((change) => change.breaking)).toBe(breaking);
});

const load = (edits) =>
  loadRegistry(registryOf(entryWith(edits)), { extensions: [{ type: TYPE, entry: entryWith() }] });

it.each([
  { "/properties/verdict/enum": ["fits", "over", "unknown", "waived"] },
  { "/properties/more": FIELD },
  { "/x-registration/eventTypes/reset": "The meter is reset." },
])("a newer entry with %j takes the known one's place", async (edits) => {
  expect(await load(edits)).toEqual([{ type: TYPE, entry: entryWith(edits), supersedes: true }]);
});

it.each([
  {},
  { "/x-registration/reference": "https://example.org/old-home", "/x-registration/status": "registered" },
  { "/properties/urgent": undefined, "/x-registration/eventTypes/refill": undefined },
])("a copy with %j leaves the known entry in force", async (edits) => {
  expect(await load(edits)).toEqual([]);
});

it.each([
  { "/properties/verdict/enum": ["fits", "over"] },
  { "/properties/note/maxLength": 3 },
  { [NEEDS]: { note: ["urgent"] } },
  { "/properties/urgent": undefined, "/properties/more": FIELD },
])("an entry with %j is refused, and not passed over", async (edits) => {
  await expect(load(edits)).rejects.toThrow(/is taken .* no harmless change/);
});
