import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "./outside.js";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");
const root = JSON.parse(read("package.json"));
const cli = JSON.parse(read("packages/cli/package.json"));

// An install from a git URL sees only the root manifest.
it("gives the root the command's dependencies, at the catalog's versions", () => {
  const lines = read("pnpm-workspace.yaml").matchAll(/^ {2}"?([@\w./-]+)"?: (\S+)$/gm);
  const catalog = Object.fromEntries(Array.from(lines, ([, name, range]) => [name, range]));
  const resolve = ([name, range]) => [name, range === "catalog:" ? catalog[name] : range];
  expect(root.dependencies).toEqual(Object.fromEntries(Object.entries(cli.dependencies).map(resolve)));
});

it("gives the root the command's files", () => {
  const fromRoot = (path) => `packages/cli/${path}`;
  expect(root.files).toEqual(cli.files.map(fromRoot));
  expect(root.bin).toEqual({ "audit-record": fromRoot(cli.bin["audit-record"]) });
});

it("makes no one install a package that the command never imports", () => {
  const modules = readdirSync(join(ROOT, "packages/cli/dist")).filter((name) => name.endsWith(".js"));
  const bundle = modules.map((name) => read("packages/cli/dist", name)).join("\n");
  const isImported = (name) => new RegExp(`(from |import\\(|require\\(|\\.url\\)\\()"${name}["/]`).test(bundle);
  expect(Object.keys(cli.dependencies).filter((name) => !isImported(name))).toEqual([]);
});
