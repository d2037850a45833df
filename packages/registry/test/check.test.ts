import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkEntry } from "../src/check/entry.js";
import { checkRegistry, loadRegistry } from "../src/index.js";
import { startingEntry } from "../src/internal.js";
import { directoryOf, entryWith, registryOf, TYPE } from "./entries.js";

const FIELD = { type: "string", description: "A field." };
const NOTE = "/properties/note";
const ID = "/x-registration/type";
const EVENTS = "/x-registration/eventTypes";
const BINDING = "/x-registration/outcomeBinding";
const CORE_FIELDS = `event_id occurred_at principal_id event_type tool_name outcome extensions previous_hash event_hash
  anchor_witness`.split(/\s+/);

/** One edit whose problem is at the very place of the edit. */
const at = (pointer: string, value: unknown, says: RegExp) => [{ [pointer]: value }, pointer, says];

const PROBLEMS = {
  "the entry schema": [
    at("/type", "array", /Use one of: "object"/),
    at("/$schema", "http://json-schema.org/draft-07/schema#", /2020-12/),
    at("/properties", undefined, /missing/),
    at("/properties", [], /must be of type object/),
    at("/required", "verdict", /must be of type array/),
    at("/required", ["verdict", "verdict"], /duplicate/),
    at("/required", "verdict", /Write a list, in \[ \]/),
    at("/required", ["verdict", "verdict"], /List each item once/),
    at("/x-registration", undefined, /missing/),
    at("/x-registration", null, /must be of type object/),
    at("/x-registration/status", "final", /"provisional", "registered", "deprecated"/),
    at("/x-registration/reference", undefined, /URL/),
    at(NOTE, true, /must be of type object/),
    at(`${NOTE}/format`, "email", /"timestamp", "digest", "string-set", "word-set"/),
    at(`${NOTE}/maxLength`, -1, />= 0/),
    at(`${NOTE}/enum`, [], /empty/),
    [{ "/required": ["verdict", "ghost"] }, "/required/1", /"ghost" does not exist/],
    [{ "/required": ["toString"] }, "/required/0", /"toString" does not exist/],
  ],
  "the type id": [
    ...["Meter", "test_meter", "a.b", "a/b", "mèter", "a--b", "a-", "1a", "", "a\n", "a".repeat(65), 7].map((id) =>
      at(ID, id, /not flat lowercase ASCII/),
    ),
    ...["constructor", "caller-governanc", "x-unregistered", "aa-never-registered"].map((id) => at(ID, id, /reserved/)),
    at(ID, undefined, /missing/),
    at(ID, "other", /differs from the file's name.*other\.json/),
  ],
  "a field": [
    ...["number", "integer", "array", "object", "null", ["string", "boolean"], ["null"], []].map((type) =>
      at(`${NOTE}/type`, type, /a string or a boolean/),
    ),
    [{ [`${NOTE}/type`]: ["null", "number"] }, `${NOTE}/type/1`, /a string or a boolean/],
    at(`${NOTE}/type`, undefined, /missing/),
    ...["größe", "two words", "tab\t", "", "x".repeat(129)].map((name) => at(`/properties/${name}`, FIELD, /ASCII/)),
    ...CORE_FIELDS.map((name) => at(`/properties/${name}`, FIELD, /core field/)),
    at("/properties/__proto__", FIELD, /__proto__/),
    at("/properties/urgent/pattern", "^a", /only to strings/),
    at("/properties/urgent/format", "digest", /only to strings/),
    [{ [`${NOTE}/minLength`]: 5, [`${NOTE}/maxLength`]: 4 }, `${NOTE}/minLength`, /at most 4/],
    at(`${NOTE}/minLength`, 8193, /at most 8192/),
    at(`${NOTE}/enum`, ["a"], /allows null/),
    [{ [`${NOTE}/enum`]: [null, "a", "a"] }, `${NOTE}/enum/2`, /twice/],
    [{ [`${NOTE}/enum`]: [null, true] }, `${NOTE}/enum/1`, /must be a string or null/],
    [{ [`${NOTE}/enum`]: [null, " a"] }, `${NOTE}/enum/1`, /trimmed/],
    [{ [`${NOTE}/enum`]: [null, "e\u0301"] }, `${NOTE}/enum/1`, /NFC/],
    [{ [`${NOTE}/enum`]: [null, "a\n"] }, `${NOTE}/enum/1`, /control character/],
    [{ [`${NOTE}/enum`]: [null, "ab"], [`${NOTE}/maxLength`]: 1 }, `${NOTE}/enum/1`, /at most 1/],
  ],
  "a keyword": [
    ...["$ref", "const", "default", "oneOf", "not", "minimum", "items", "tsType"].map((keyword) =>
      at(`${NOTE}/${keyword}`, "x", /not supported.*enum, pattern/),
    ),
    ...["$id", "$defs", "additionalProperties", "allOf", "if", "patternProperties"].map((keyword) =>
      at(`/${keyword}`, {}, /not supported.*examples/),
    ),
    at("/x-registration/owner", "me", /not supported.*eventTypes/),
    at(`${BINDING}/default`, [], /not supported.*otherwise/),
  ],
  "a pattern": [
    at(`${NOTE}/pattern`, "^(a+)+$", /backtrack without bound/),
    at(`${NOTE}/pattern`, "(", /not a regular expression/),
    // Trying this value against the pattern would never end.
    [{ [`${NOTE}/pattern`]: "^(a+)+$", "/examples/0/note": `${"a".repeat(99)}!` }, `${NOTE}/pattern`, /backtrack/],
    [
      { [`${NOTE}/pattern`]: "^(a+)+$", [`${NOTE}/enum`]: [null, `${"a".repeat(99)}!`] },
      `${NOTE}/pattern`,
      /backtrack/,
    ],
  ],
  "a binding": [
    at(`${BINDING}/field`, "ghost", /does not exist.*"verdict", "note", "urgent"/),
    at(`${BINDING}/field`, "constructor", /does not exist/),
    at(`${BINDING}/values/ghost`, ["denied"], /one of fits, over, unknown/),
    at(`${BINDING}/values/over`, [], /empty/),
    [{ [`${BINDING}/values/over`]: ["refused"] }, `${BINDING}/values/over/0`, /"allowed", "denied"/],
    [{ [`${BINDING}/otherwise`]: ["refused"] }, `${BINDING}/otherwise/0`, /"allowed", "denied"/],
    [{ [BINDING]: { field: "urgent", values: { yes: ["denied"] } } }, `${BINDING}/values/yes`, /a boolean/],
    [{ [BINDING]: { field: "note", values: { " a": ["denied"] } } }, `${BINDING}/values/ a`, /trimmed/],
  ],
  "missing words": [
    ...["/title", "/description", `${NOTE}/description`, EVENTS].map((pointer) => at(pointer, undefined, /missing/)),
    ...["/description", `${NOTE}/description`, `${EVENTS}/refill`].map((pointer) => at(pointer, " \n", /empty/)),
    at(EVENTS, {}, /at least one event type/),
    at(`${EVENTS}/two words`, "Never.", /ASCII/),
  ],
  "an example": [
    at("/examples", undefined, /missing/),
    at("/examples", [], /at least one/),
    at("/examples/0", "fits", /must be of type object/),
    at("/examples/0/verdict", undefined, /required/),
    at("/examples/0/verdict", "maybe", /one of fits, over, unknown/),
    at("/examples/0/urgent", null, /a boolean/),
    at("/examples/0/note", 7, /number/),
    at("/examples/0/note", "a\nb", /control character/),
    at("/examples/0/note", " padded", /outer spaces/),
    at("/examples/0/ghost", "x", /add the field/),
    [{ [`${NOTE}/format`]: "string-set", "/examples/0/note": '["b","a"]' }, "/examples/0/note", /order/],
    [{ "/examples": [{ verdict: "fits" }, {}] }, "/examples/1/verdict", /required/],
  ],
};

describe.each(Object.entries(PROBLEMS))("a problem with %s", (_, cases) => {
  it.each(cases)("%j is one problem, at %j", async (edits, pointer, says) => {
    const directory = registryOf(entryWith(edits));
    const { extensions, problems } = await checkRegistry(directory);
    const fix = expect.stringMatching(/\w/);
    expect(problems).toEqual([{ file: join(directory, `${TYPE}.json`), pointer, message: expect.any(String), fix }]);
    expect(`${problems[0].message} ${problems[0].fix}`).toMatch(says);
    expect(extensions).toEqual([]);
    await expect(loadRegistry(directory)).rejects.toMatchObject({ code: "invalid-registry" });
  });
});

it.each([
  {},
  { "/$schema": undefined, "/required": undefined, [BINDING]: undefined },
  { "/properties/constructor": FIELD, "/properties/$ref": FIELD, "/properties/type": FIELD },
  { [BINDING]: { field: "urgent", values: { true: ["denied"] }, otherwise: ["allowed"] } },
  { [`${NOTE}/enum`]: ["é", null], "/$comment": "A note.", [`${NOTE}/$comment`]: "Another." },
])("loads an entry with %j", async (edits) => {
  const entry = entryWith(edits);
  expect(await loadRegistry(registryOf(entry))).toEqual([{ type: TYPE, entry }]);
});

it("names every independent problem at once, and still lists the valid entries", async () => {
  const bad = entryWith({ "/title": undefined, [`${NOTE}/type`]: "number", [`${BINDING}/field`]: "ghost" });
  const directory = directoryOf({ [`${TYPE}.json`]: bad, "fine.json": entryWith({ [ID]: "fine" }) });
  const { extensions, problems } = await checkRegistry(directory);
  expect(problems.map(({ pointer }) => pointer)).toEqual(["/title", `${NOTE}/type`, `${BINDING}/field`]);
  expect(extensions.map(({ type }) => type)).toEqual(["fine"]);
});

it("refuses a type id that is taken, unless the entry is a copy or a harmless change", async () => {
  const options = { extensions: [{ type: TYPE, entry: entryWith() }] };
  const { problems } = await checkRegistry(registryOf(entryWith({ [`${NOTE}/type`]: "string" })), options);
  expect(problems).toMatchObject([{ pointer: ID, message: expect.stringContaining("taken") }]);
  expect(await loadRegistry(registryOf(entryWith()), options)).toEqual([]);
});

it("starts an author with a valid entry, and only under a valid id", () => {
  expect(checkEntry(startingEntry("a-b2"), "a-b2")).toEqual([]);
  expect(() => startingEntry("../a")).toThrow(/not a type id/);
});

it("judges any JSON in any place without throwing", () => {
  const pointers = (value, path = "") =>
    typeof value === "object"
      ? Object.entries(value).flatMap(([key, inner]) => [`${path}/${key}`, ...pointers(inner, `${path}/${key}`)])
      : [];
  const keywords = ["enum", "pattern", "format", "minLength"].map((keyword) => `${NOTE}/${keyword}`);
  const place = fc.constantFrom(...pointers(entryWith()), ...keywords);
  const value = fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined });
  fc.assert(
    fc.property(place, value, (pointer, junk) => {
      const entry = JSON.parse(JSON.stringify(entryWith({ [pointer]: junk })));
      for (const { message, fix } of checkEntry(entry, TYPE)) expect(`${message} ${fix}`).not.toContain("undefined");
    }),
    { seed: 4, numRuns: 3000 },
  );
});
