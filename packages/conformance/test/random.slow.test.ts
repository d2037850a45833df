import { fileURLToPath } from "node:url";
import { allExtensions } from "@audit-record/extensions";
import { loadRegistry } from "@audit-record/registry";
import { expect, test } from "vitest";
import { inProcess } from "../src/implementation.js";
import { compareAtRandom } from "../src/random/compare.js";
import { OTHER_RULINGS } from "./planted/other-rulings.js";
import { build } from "./planted/steps.js";

const compare = (changes, count, seed = "1") =>
  compareAtRandom(inProcess(build(changes, allExtensions)), { extensions: allExtensions, count, seed });
const failures = (results) => results.filter(({ status }) => status !== "passed");

test("finds no fault in an independent implementation", async () => {
  const results = await compare({}, 1000);
  expect(results).toHaveLength(1000);
  expect(failures(results)).toEqual([]);
});

test.each(Object.entries(OTHER_RULINGS))("finds none in one that %s", async (name, changes) => {
  expect(failures(await compare(changes, 100, name))).toEqual([]);
});

test("compares forms with an implementation that lists no extension", async () => {
  const subject = inProcess(build({}, []));
  const results = await compareAtRandom(subject, { extensions: allExtensions, count: 50, seed: "1" });
  expect(results.map(({ status }) => status)).toEqual(Array(50).fill("passed"));
});

test("finds a mistake that no vector has, and shrinks it to one character", async () => {
  const dropsThai = { clean: (text) => text.replace(/[\u0e01-\u0e3a]/g, "") };
  const results = await compare(dropsThai, 1000);
  const { request, status } = results.at(-1);
  expect(status).toBe("failed");
  const texts = request.records ?? [request.record];
  expect(texts).toHaveLength(1);
  expect(texts[0].replace(/[ -~]/g, "")).toMatch(/^[\u0e01-\u0e3a]$/);
  expect(await compare(dropsThai, 1000)).toEqual(results);
  expect(await compare(dropsThai, 1000, "2")).not.toEqual(results);
});

const known = [...allExtensions, ...(await loadRegistry(fileURLToPath(new URL("fixtures/registry", import.meta.url))))];

test.each([
  ["a vocabulary", "runtime-security", "REQ-1.13", (entry) => delete entry.properties.severity.enum],
  [
    "a pattern",
    "runtime-security",
    "REQ-1.14",
    (entry) => Object.assign(entry.properties.policy_id, { pattern: "/.*@" }),
  ],
  ["a dependency", "test-linked", "REQ-1.11", (entry) => delete entry.dependentRequired],
  ["a format", "test-linked", "REQ-1.14", (entry) => delete entry.properties.source.format],
  ["a binding", "test-linked", "REQ-1.18", (entry) => entry["x-registration"].outcomeBindings.shift()],
])("finds an implementation that is lax about %s", async (_, type, rule, misread) => {
  const extension = known.find((each) => each.type === type);
  const entry = structuredClone(extension.entry);
  misread(entry);
  const subject = inProcess(build({}, [{ type, entry }]));
  const results = await compareAtRandom(subject, { extensions: [extension], count: 1000, seed: "1" });
  expect(results.at(-1)).toMatchObject({ status: "failed", rule });
});
