import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { verifyChain } from "@audit-record/chain";
import { allExtensions } from "@audit-record/extensions";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { loadVectors } from "../src/index.js";

const ROOT = new URL("../../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, ROOT), "utf8");
const numbersIn = (page) =>
  Array.from(read(`spec/${page}.md`).matchAll(/^\| ((?:REQ|RUL)-\d\.\d+) /gm), (row) => row[1]);

const FILES = readdirSync(new URL("vectors", ROOT), { recursive: true }).filter((name) => name.endsWith(".json"));
const VECTORS = loadVectors();

test("the package ships exactly the committed vectors, with a file for each extension", () => {
  const committed = FILES.flatMap((name) => JSON.parse(read(`vectors/${name}`)).vectors);
  expect(VECTORS.map(({ id }) => id).sort()).toEqual(committed.map(({ id }) => id).sort());
  for (const { type } of allExtensions) expect(FILES).toContain(`extensions/${type}.json`);
});

test.each(FILES)("%s meets the schema, and any JSON parser can read it", (name) => {
  const text = read(`vectors/${name}`);
  const validate = new Ajv2020({ allowUnionTypes: true }).compile(JSON.parse(read("registry/core/vector.schema.json")));
  const file = JSON.parse(text, (_, value) => {
    if (typeof value === "string" && !value.isWellFormed()) throw new Error(`Half a surrogate pair in ${value}`);
    return value;
  });
  expect(validate(file), JSON.stringify(validate.errors)).toBe(true);
  expect(text).not.toMatch(/[^\n -~]/);
});

// Each schema stands alone, so that a validator needs only one file.
test("a vector's request is a request of the adapter protocol", () => {
  const { vector, ...inVectors } = JSON.parse(read("registry/core/vector.schema.json")).$defs;
  const { hello, ...inProtocol } = JSON.parse(read("registry/core/adapter-request.schema.json")).$defs;
  expect(inVectors).toEqual(inProtocol);
});

test("ids are unique, and fit in a list of expected failures", () => {
  const ids = VECTORS.map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
  expect(ids.filter((id) => /[#*\s]/.test(id))).toEqual([]);
});

test("every requirement and ruling has a vector or a stated exclusion, and never both", () => {
  const stated = [...numbersIn("requirements"), ...numbersIn("rulings")];
  const cited = new Set(VECTORS.map(({ rule }) => rule));
  expect([...cited, ...numbersIn("exclusions")].sort()).toEqual(stated.sort());
});

test("no MUST stands outside a numbered requirement", () => {
  const loose = read("spec/requirements.md")
    .split("\n")
    .filter((line) => line.includes("MUST") && !line.startsWith("| REQ-"));
  expect(loose).toEqual([]);
});

test("a vector's class and level follow from the number that it cites", () => {
  const odd = VECTORS.filter(
    ({ rule, requirement, level }) =>
      requirement !== `C-REC-${rule[4]}` || (level === "must") !== rule.startsWith("REQ"),
  );
  expect(odd).toEqual([]);
});

test("the contract's two digests are there, with forms that hash to them", () => {
  const expected = (id) => VECTORS.find((vector) => vector.id === `core/known-answer/${id}`).expected;
  for (const [name, digest] of [
    ["one-extension", "d494769c1ae442ea88dd190068747abf63c0568a3b856f85791b1a50a99d48b4"],
    ["two-extensions", "f733fed9cc757165f810b778e4baba1f51a45504988e937707aaab4361b2f064"],
  ]) {
    expect(expected(`${name}/hash`).hash).toBe(digest);
    expect(
      createHash("sha256")
        .update(expected(`${name}/canonicalize`).canonical)
        .digest("hex"),
    ).toBe(digest);
  }
});

test("a record that breaks a rule of a field has the right hash, so that nothing else rejects it", async () => {
  // A vector about a mended value has the hash of that value, by design.
  const vectors = loadVectors({ only: ["C-REC-1"] }).filter(
    ({ id, level, request, expected }) =>
      level === "must" &&
      request.op === "verify" &&
      !expected.ok &&
      !/\/(repaired|folded|padded|for-a-set)$|^core\/record\/event_hash/.test(id),
  );
  expect(vectors.length).toBeGreaterThan(400);
  const misSealed = [];
  for (const { id, request } of vectors) {
    const { counts } = await verifyChain(request.records, { extensions: allExtensions });
    if (counts["hash-mismatch"] || counts["broken-link"]) misSealed.push(id);
  }
  expect(misSealed).toEqual([]);
});

test("whichever extensions a verifier lists, it gets records to accept as well as to refuse", () => {
  const verdicts = VECTORS.filter(({ request, level }) => request.op === "verify" && level === "must");
  expect(verdicts.filter(({ extensions }) => extensions.length === 0)).toEqual([]);
  for (const { type } of allExtensions) {
    const own = verdicts.filter(({ extensions }) => extensions.every((each) => each === type));
    expect(new Set(own.map(({ expected }) => expected.ok))).toEqual(new Set([true, false]));
  }
});
