import { fileURLToPath } from "node:url";
import { allExtensions } from "@audit-record/extensions";
import { loadRegistry } from "@audit-record/registry";
import { describe, expect, test } from "vitest";
import { deriveVectors } from "../src/derive/extension.js";
import { checkVector, loadVectors } from "../src/index.js";
import { build } from "./planted/steps.js";

const proposed = await loadRegistry(fileURLToPath(new URL("fixtures/registry", import.meta.url)));
const governance = allExtensions.filter(({ type }) => type === "caller-governance");

/** Every way to misread one thing that an entry says. */
function* misreadings({ properties, required = [], dependentRequired = {}, "x-registration": registration }) {
  for (const [name, schema] of Object.entries(properties)) {
    const set = (changes) => (entry) => Object.assign(entry.properties[name], changes);
    const types = [schema.type].flat();
    const toggled = (list, item) => (list.includes(item) ? list.filter((each) => each !== item) : [...list, item]);
    yield [`whether ${name} is required`, (entry) => Object.assign(entry, { required: toggled(required, name) })];
    yield [
      `whether ${name} may be null`,
      set({ type: toggled(types, "null"), enum: schema.enum && toggled(schema.enum, null) }),
    ];
    if (!schema.enum) yield [`the type of ${name}`, set({ type: [...types, "string", "boolean"] })];
    for (const keyword of ["enum", "pattern", "format"]) {
      if (schema[keyword]) yield [`the ${keyword} of ${name}`, set({ [keyword]: undefined })];
    }
    for (const word of schema.enum ?? [])
      yield [`the word ${word} of ${name}`, set({ enum: toggled(schema.enum, word) })];
    for (const keyword of ["minLength", "maxLength"].filter((each) => schema[each])) {
      for (const step of [-1, 1])
        yield [`the ${keyword} of ${name} by ${step}`, set({ [keyword]: schema[keyword] + step })];
    }
  }
  for (const name of Object.keys(dependentRequired)) {
    yield [`what ${name} requires`, (entry) => delete entry.dependentRequired[name]];
  }
  const bindingsIn = ({ outcomeBinding, outcomeBindings }) =>
    outcomeBindings ?? (outcomeBinding ? [outcomeBinding] : []);
  for (const [index, { values, otherwise }] of bindingsIn(registration).entries()) {
    const binding = (entry) => bindingsIn(entry["x-registration"])[index];
    for (const [value, outcomes] of Object.entries(values)) {
      const other = outcomes.includes("allowed") ? "denied" : "allowed";
      yield [`what ${value} binds`, (entry) => binding(entry).values[value].push(other)];
    }
    if (otherwise) yield ["what other values bind", (entry) => delete binding(entry).otherwise];
  }
}

describe.each([...proposed, ...governance])("the must vectors of $type", ({ type, entry }) => {
  const vectors = loadVectors({ extensions: proposed, only: [`ext/${type}/`] }).filter(
    ({ level, request }) => level === "must" && request.op === "verify",
  );
  async function firstFailure(read) {
    const implementation = build({}, [{ type, entry: read }]);
    for (const vector of vectors) {
      if ((await checkVector(implementation, vector)).status !== "passed") return vector.id;
    }
    return undefined;
  }

  test("pass a verifier that knows only this entry", async () => {
    expect(await firstFailure(entry)).toBeUndefined();
  });

  test.each([...misreadings(entry)])("catch one that misreads %s", async (_, change) => {
    const misread = structuredClone(entry);
    change(misread);
    expect(await firstFailure(misread)).toBeDefined();
  });
});

test("no vector asks for a value past the cap, however long a field must be", async () => {
  const [{ entry: base }] = governance;
  const entry = {
    ...base,
    properties: { text: { type: "string", minLength: 8192, description: "As long as a string can be." } },
    required: [],
    examples: [{}],
    "x-registration": { ...base["x-registration"], type: "test-long" },
  };
  const extensions = [{ type: "test-long", entry }];
  const implementation = build({}, extensions);
  const vectors = loadVectors({ extensions, only: ["ext/test-long/text/"] }).filter(({ level }) => level === "must");
  expect(vectors.map(({ id }) => id)).toContain("ext/test-long/text/length/min/plain");
  for (const vector of vectors) expect((await checkVector(implementation, vector)).status, vector.id).toBe("passed");
});

test("a long vocabulary and many fields give a limited number of vectors", () => {
  const [{ entry: base }] = governance;
  const countFor = (fieldCount, wordCount) => {
    const fields = Array.from({ length: fieldCount }, (_, n) => [`f${n}`, { type: "boolean" }]);
    const word = { type: "string", enum: Array.from({ length: wordCount }, (_, n) => `w${n}`) };
    const registration = {
      ...base["x-registration"],
      type: "test-wide",
      outcomeBinding: { field: "word", values: {} },
    };
    const properties = { word, ...Object.fromEntries(fields) };
    return deriveVectors({ properties, examples: [{}], "x-registration": registration }).length;
  };
  expect(countFor(0, 50_000)).toBe(countFor(0, 64));
  expect(countFor(41, 1) - countFor(31, 1)).toBe(2 * 10);
});

test("a proposed extension's vectors have ids of their own", () => {
  const ids = loadVectors({ extensions: proposed }).map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
});

test("a registered extension is not derived a second time", () => {
  expect(loadVectors({ extensions: allExtensions })).toHaveLength(loadVectors().length);
});
