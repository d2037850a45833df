import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { diffRegistries } from "../src/index.js";
import { directoryOf, entryWith, registryOf, TYPE } from "./entries.js";

const NOTE = "/properties/note";
const VERDICT = "/properties/verdict";
const URGENT = "/properties/urgent";
const BINDING = "/x-registration/outcomeBinding";
const FIELD = { type: "string", description: "A field." };
const DENIED = ["denied"];

/** From the first edits to the second is a break at that pointer, and the way back is harmless. */
const TIGHTENED = [
  ["a field is removed", {}, { [NOTE]: undefined }, NOTE],
  ["a field named constructor is removed", { "/properties/constructor": FIELD }, {}, "/properties/constructor"],
  ["a field is newly required", {}, { "/required": ["verdict", "note"] }, "/required"],
  ["a first field is required", { "/required": undefined }, {}, "/required"],
  ["null is taken away", {}, { [`${NOTE}/type`]: "string" }, NOTE],
  ["a value is taken away", {}, { [`${VERDICT}/enum`]: ["fits", "over"] }, VERDICT],
  ["a boolean is fixed", {}, { [`${URGENT}/enum`]: [true] }, URGENT],
  ["free text gets a vocabulary", {}, { [`${NOTE}/enum`]: ["a", null] }, NOTE],
  ["a maximum is added", {}, { [`${NOTE}/maxLength`]: 9 }, `${NOTE}/maxLength`],
  ["a maximum falls", { [`${NOTE}/maxLength`]: 9 }, { [`${NOTE}/maxLength`]: 8 }, `${NOTE}/maxLength`],
  ["a maximum of 0 is added", {}, { [`${NOTE}/maxLength`]: 0 }, `${NOTE}/maxLength`],
  ["a minimum is added", {}, { [`${NOTE}/minLength`]: 1 }, `${NOTE}/minLength`],
  ["a minimum rises", { [`${NOTE}/minLength`]: 1 }, { [`${NOTE}/minLength`]: 2 }, `${NOTE}/minLength`],
  ["a format is added", {}, { [`${NOTE}/format`]: "digest" }, `${NOTE}/format`],
  ["a pattern is added", {}, { [`${NOTE}/pattern`]: "^a" }, `${NOTE}/pattern`],
  ["a pattern narrows", { [`${NOTE}/pattern`]: "^\\w+$" }, { [`${NOTE}/pattern`]: "^[a-z]+$" }, `${NOTE}/pattern`],
  ["a lookahead is added", { [`${NOTE}/pattern`]: "^.+$" }, { [`${NOTE}/pattern`]: "^(?!-).+$" }, `${NOTE}/pattern`],
  ["a pattern is anchored", { [`${NOTE}/pattern`]: "^ab" }, { [`${NOTE}/pattern`]: "^ab$" }, `${NOTE}/pattern`],
  ["a pattern refuses a listed value", {}, { [`${VERDICT}/pattern`]: "^[fo]" }, VERDICT],
  ["a length refuses a listed value", {}, { [`${VERDICT}/maxLength`]: 4 }, VERDICT],
  ["a binding is added", { [BINDING]: undefined }, {}, BINDING],
  ["a binding loses an outcome", {}, { [`${BINDING}/values/over`]: DENIED }, BINDING],
  ["a binding covers another value", {}, { [`${BINDING}/values/fits`]: ["allowed"] }, BINDING],
  ["a binding gets an otherwise", {}, { [`${BINDING}/otherwise`]: ["allowed"] }, BINDING],
  [
    "an otherwise narrows",
    { [`${BINDING}/otherwise`]: ["allowed", "denied"] },
    { [`${BINDING}/otherwise`]: DENIED },
    BINDING,
  ],
  [
    "an otherwise covers free text",
    { [BINDING]: { field: "note", values: {} } },
    { [BINDING]: { field: "note", values: {}, otherwise: DENIED } },
    BINDING,
  ],
  [
    "a boolean is bound",
    { [BINDING]: undefined },
    { [BINDING]: { field: "urgent", values: { false: DENIED } } },
    BINDING,
  ],
  [
    "an event type is removed",
    {},
    { "/x-registration/eventTypes/refill": undefined },
    "/x-registration/eventTypes/refill",
  ],
];

const BREAKING_BOTH_WAYS = [
  ["a field is renamed", {}, { [NOTE]: undefined, "/properties/remark": FIELD }],
  ["a required field is added", {}, { "/properties/more": FIELD, "/required": ["verdict", "more"] }],
  ["a type changes", {}, { [`${URGENT}/type`]: "string" }],
  ["a value is renamed", {}, { [`${VERDICT}/enum`]: ["fits", "over", "unsure"] }],
  ["a format changes", { [`${NOTE}/format`]: "digest" }, { [`${NOTE}/format`]: "word-set" }],
  ["a pattern changes", { [`${NOTE}/pattern`]: "^a" }, { [`${NOTE}/pattern`]: "^b" }],
  ["a lookahead changes", { [`${NOTE}/pattern`]: "^(?!a)" }, { [`${NOTE}/pattern`]: "^(?!b)" }],
  ["a binding moves to another field", {}, { [BINDING]: { field: "note", values: { over: ["denied", "deferred"] } } }],
];

const HARMLESS_BOTH_WAYS = [
  ["words change", { "/title": "T", "/description": "D", [`${NOTE}/description`]: "N", "/$comment": "C" }],
  ["the status changes", { "/x-registration/status": "deprecated" }],
  ["the examples change", { "/examples": [{ verdict: "over" }] }],
  ["an event type is reworded", { "/x-registration/eventTypes/refill": "Again." }],
  ["a minimum of 0 is stated", { [`${NOTE}/minLength`]: 0 }],
  ["a keyword allows every listed value", { [`${VERDICT}/pattern`]: "^[a-z]+$" }],
  ["a binding's outcomes are reordered", { [`${BINDING}/values/over`]: ["deferred", "denied"] }],
];

const diff = (before, after) => diffRegistries(registryOf(entryWith(before)), registryOf(entryWith(after)));
const breaks = (changes) => changes.filter(({ breaking }) => breaking);

async function expectListedAsHarmless(before, after) {
  const changes = await diff(before, after);
  expect(changes).not.toEqual([]);
  expect(breaks(changes)).toEqual([]);
}

it.each(TIGHTENED)("breaks when %s, but not on the way back", async (_, before, after, pointer) => {
  const places = breaks(await diff(before, after)).map((change) => `${change.type} ${change.pointer}`);
  expect(new Set(places)).toEqual(new Set([`${TYPE} ${pointer}`]));
  await expectListedAsHarmless(after, before);
});

it.each(BREAKING_BOTH_WAYS)("breaks either way when %s", async (_, before, after) => {
  expect(breaks(await diff(before, after))).not.toEqual([]);
  expect(breaks(await diff(after, before))).not.toEqual([]);
});

it.each(HARMLESS_BOTH_WAYS)("is harmless either way when %s", async (_, edits) => {
  await expectListedAsHarmless({}, edits);
  await expectListedAsHarmless(edits, {});
});

it("lets a new value, or a new optional field, come with a binding", async () => {
  const values = ["fits", "over", "unknown", "barred"];
  await expectListedAsHarmless({}, { [`${VERDICT}/enum`]: values, [`${BINDING}/values/barred`]: DENIED });
  await expectListedAsHarmless({}, { "/properties/more": FIELD, [BINDING]: { field: "more", values: { x: DENIED } } });
});

it("says what a new optional field could still break", async () => {
  const [{ breaking, message }] = await diff({}, { "/properties/more": FIELD });
  expect(breaking).toBe(false);
  expect(message).toMatch(/already used the name/);
});

it("finds no change in another order or spelling", async () => {
  const respelled = { [`${VERDICT}/enum`]: ["unknown", "over", "fits"], [`${URGENT}/type`]: ["boolean"] };
  expect(await diff({}, respelled)).toEqual([]);
});

it("takes a changed type id for one entry removed and another added", async () => {
  expect(await diff({}, { "/x-registration/type": "other" })).toMatchObject([
    { type: "other", pointer: "", breaking: false },
    { type: TYPE, pointer: "", breaking: true },
  ]);
});

it("compares with an empty registry", async () => {
  const [none, one] = [directoryOf({}), registryOf(entryWith())];
  expect(await diffRegistries(none, one)).toMatchObject([{ breaking: false }]);
  expect(await diffRegistries(one, none)).toMatchObject([{ breaking: true }]);
});

it("gives no pass when the old entries are in a directory further down", async () => {
  const parent = directoryOf({});
  mkdirSync(join(parent, "extensions"));
  await expect(diffRegistries(parent, registryOf(entryWith()))).rejects.toThrow(/no \*\.json entries/);
});

it.each([
  ["is not JSON", { "a.json": "{" }],
  ["has a keyword that the comparison would overlook", { "a.json": entryWith({ [`${NOTE}/const`]: "a" }) }],
  ["has an unsafe pattern", { "a.json": entryWith({ [`${NOTE}/pattern`]: "^(a+)+$" }) }],
  ["is there twice", { "a.json": entryWith(), "b.json": entryWith() }],
])("gives no verdict if an entry %s", async (_, files) => {
  const [good, bad] = [registryOf(entryWith()), directoryOf(files)];
  await expect(diffRegistries(good, bad)).rejects.toMatchObject({ code: "invalid-registry" });
  await expect(diffRegistries(bad, good)).rejects.toMatchObject({ code: "invalid-registry" });
});
