import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { applyPlan, staleFiles } from "../src/apply.js";
import { treeOf } from "./scratch.js";

const FILES = { "made/a.txt": "a", "packages/ext-one/src/index.ts": "one" };
const PLAN = { owns: ["made", "packages/ext-*", "page.md"], files: FILES };
const KEPT = {
  "hand-written.md": "",
  "packages/extra/index.ts": "",
  "packages/ext-one/dist/index.js": "",
  "packages/ext-one/CHANGELOG.md": "",
};

it.each([
  ["an edited file", { ...FILES, "made/a.txt": "b" }, "made/a.txt"],
  ["a missing file", { "made/a.txt": "a" }, "packages/ext-one/src/index.ts"],
  ["an extra file", { ...FILES, "packages/ext-one/src/more.ts": "" }, "packages/ext-one/src/more.ts"],
  ["a page that is no longer made", { ...FILES, "page.md": "" }, "page.md"],
  ["a removed entry's package", { ...FILES, "packages/ext-two/dist/index.js": "" }, "packages/ext-two"],
])("finds and mends %s, and touches nothing else", (_, files, stale) => {
  const root = treeOf({ ...files, ...KEPT });
  expect(staleFiles(root, PLAN)).toEqual([stale]);
  expect(applyPlan(root, PLAN)).toEqual([stale]);
  expect(contents(root)).toEqual(contents(treeOf({ ...FILES, ...KEPT })));
  expect(staleFiles(root, PLAN)).toEqual([]);
});

function contents(directory: string) {
  const read = (each) => (each.isFile() ? (path) => readFileSync(path, "utf8") : contents)(join(directory, each.name));
  return Object.fromEntries(readdirSync(directory, { withFileTypes: true }).map((each) => [each.name, read(each)]));
}
