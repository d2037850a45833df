import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { loadRegistry } from "@audit-record/registry";
import MarkdownIt from "markdown-it";
import ts from "typescript";
import { expect, it } from "vitest";
import { compile } from "../../../test/support/compile.js";
import { extensionPackages, listPackage } from "../src/outputs/packages.js";
import { referencePages } from "../src/outputs/pages.js";
import { plan, readSchemas } from "../src/plan.js";
import { ROOT, treeOf } from "./scratch.js";

/** Fit to be a field's name or an event type: ASCII, with no space. */
const NAMES = [
  ...['";escaped();"', "';escaped();'", "*/escaped();/*", "`;escaped();`", "$\u007bescaped()}", "$&$1$'", "end\\"],
  ...["<script>escaped()</script>", "<!--", "[a](javascript:escaped())", "![a](a.png)", "a|b", "\\|", "**a**", "_a_"],
  ...["~~a~~", "&amp;", "```", "#", "---", "1.", "@deprecated", "{@include}", "@ts-expect-error"],
  ...["constructor", "toString", "$ref", "$id", "tsType", "properties", "field1", "0"],
];
/** Fit to be a value too. */
const VALUES = [
  ...NAMES,
  "__proto__",
  "a\u2028  field0: b",
  "a\u2028export interface Data b",
  "a\u202eb",
  "# a",
  "- a",
  "> a",
];
/** Fit only to be prose. */
const PROSE = [...VALUES, "a\n\n# b", "\n```sh\nescaped\n```", "    a", "a\r*/ escaped() /*", "\u001b[2J", "\ud800"];

const literally = (text) => `^${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
/** The same words, with white space folded and what is invisible spelled out. */
const asShown = (text) =>
  text
    .trim()
    .replace(/[ \r\n]+/g, " ")
    .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

const HOSTILE = entryOf("hostile", {
  title: PROSE.join(" "),
  description: PROSE.join(" "),
  $comment: PROSE.join(" "),
  required: NAMES,
  properties: Object.fromEntries([
    ...NAMES.map((name) => [name, { type: "string", pattern: literally(name), description: name }]),
    ...PROSE.map((description, index) => [`prose${index}`, { type: "boolean", description }]),
    ["choice", { type: "string", enum: VALUES, description: "One of them." }],
  ]),
  examples: VALUES.map((choice) => ({ ...Object.fromEntries(NAMES.map((name) => [name, name])), choice })),
});
Object.assign(HOSTILE["x-registration"], {
  reference: "https://example.org/><script>escaped()</script>",
  eventTypes: Object.fromEntries([...NAMES, "__proto__"].map((name) => [name, name])),
  outcomeBinding: { field: "choice", values: Object.fromEntries(VALUES.map((value) => [value, ["denied"]])) },
});

it("keeps an entry's text as text in code, which compiles and means what the entry does", async () => {
  const files = await generate([HOSTILE]);
  const sources = Object.keys(files).filter((path) => /^packages\/ext-hostile\/.*\.ts$/.test(path));
  expect(sources.map((path) => basename(path)).sort()).toEqual([
    "entry.ts",
    "examples.test.ts",
    "index.ts",
    "types.ts",
  ]);
  for (const path of sources) {
    expect(files[path].match(/[^ -~\n]/g), path).toBeNull();
    const visit = (node) => {
      if (ts.isIdentifier(node)) expect(node.text, path).not.toBe("escaped");
      for (const tag of node.jsDoc?.flatMap(({ tags = [] }) => tags) ?? []) {
        expect(["example", "returns"], path).toContain(tag.tagName.text);
      }
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile(path, files[path], ts.ScriptTarget.Latest, true));
  }

  const program = `import { hostile, isHostile, type Hostile } from "./packages/ext-hostile/src/index.js";
    declare const console: { log(text: string): void };
    const examples: Hostile[] = ${JSON.stringify(HOSTILE.examples)};
    const verdicts = [...examples, { ...examples[0], choice: "other" }, {}].map(isHostile);
    console.log(JSON.stringify({ entry: hostile.entry, verdicts }));`;
  const verdicts = [...VALUES.map(() => true), false, false];
  expect(compileAndRun(files, program)).toBe(`${JSON.stringify({ entry: HOSTILE, verdicts })}\n`);
});

it("keeps an entry's text as text on pages", async () => {
  const files = await generate([HOSTILE]);
  const markdown = new MarkdownIt({ html: true });
  const tagsOf = (page) => [...new Set(markdown.render(page).match(/(?<=<)[^/][^>]*/g))].sort();
  const plain = await generate([entryOf("hostile", {})]);
  for (const path of Object.keys(files).filter((name) => name.endsWith(".md"))) {
    // Only a reference that is a plain address becomes a link.
    const expected = tagsOf(plain[path]).filter((tag) => !tag.includes("example.org"));
    expect(tagsOf(files[path]), path).toEqual(expected);
    expect(files[path].match(/[^ -~\n]/g), path).toBeNull();
  }

  const html = markdown.render(files["docs/extensions/hostile.md"]);
  const textsOf = (tag) =>
    [...html.matchAll(new RegExp(`<${tag}>(.*)</${tag}>`, "g"))].map(([, inner]) =>
      inner.replace(/<\/?code>/g, "").replace(/&\w+;/g, markdown.utils.unescapeAll),
    );
  expect(textsOf("h1")).toEqual([asShown(HOSTILE.title)]);
  expect(textsOf("h2")).toEqual(["Fields", "Event types", "Outcome", "Examples", "Package"]);
  const cells = [...PROSE.map(asShown), ...NAMES.map((name) => `string; matches ${literally(name)}`)];
  expect(textsOf("td")).toEqual(expect.arrayContaining(cells));
});

it("makes packages for type ids that JavaScript has a use for", async () => {
  const types = [
    "class",
    "default",
    "undefined",
    "object",
    "string",
    "partial",
    "data",
    "entry",
    "console",
    "a-1",
    "a1",
  ];
  const files = await generate(types.map((type) => entryOf(type, {})));
  const readmeExamples = types.map(
    (type) => /^```js no-run\n(.*?)^```/ms.exec(files[`packages/ext-${type}/README.md`])[1],
  );
  for (const [index, example] of readmeExamples.entries()) files[`readme${index}.ts`] = example;
  const program = `${types.map((_, index) => `import "./readme${index}.js";`).join("")}
    import { allExtensions } from "./packages/extensions/src/index.js";
    declare global { const console: { log(value: unknown): void } }
    console.log(allExtensions.map(({ type }) => type).join());`;
  expect(compileAndRun(files, program)).toBe(`${"true\n".repeat(types.length)}${types.toSorted()}\n`);
});

it("shows an example with no backtick that could end its fence", async () => {
  const example = { field: "``` <img src='a.png'>" };
  const files = await generate([entryOf("fenced", { examples: [example] })]);
  const shown = /```json\n(.*?)```/s.exec(files["docs/extensions/fenced.md"])[1];
  expect(JSON.parse(shown)).toEqual(example);
});

it("lets a writer leave out an optional field that every object inherits", async () => {
  const names = Object.getOwnPropertyNames(Object.prototype).filter((name) => name !== "__proto__");
  const properties = Object.fromEntries(names.map((name) => [name, { type: "string", description: "A field." }]));
  const files = await generate([entryOf("object", { properties, examples: [{}] })]);
  const program = `import type { ObjectInput } from "./packages/ext-object/src/index.js";
    export const inputs: ObjectInput[] = [{}, { toString: "a" }];
    // @ts-expect-error
    export const wrong: ObjectInput = { toString: true };`;
  expect(compileAndRun(files, program)).toBe("");
});

it("makes a package for the most fields that an entry may have, and for a long vocabulary", async () => {
  const names = Array.from({ length: 255 }, (_, index) => `f${index}`);
  const field = { type: "string", pattern: "^a", maxLength: 2, description: "A field." };
  const zone = { type: "string", enum: Array.from({ length: 5000 }, (_, index) => `z${index}`), description: "Zone." };
  const properties = { ...Object.fromEntries(names.map((name) => [name, field])), zone };
  const files = await generate([entryOf("wide", { properties, required: ["f200"], examples: [{ f200: "a" }] })]);
  const valid = [{}, { f0: "ab", f254: "a", zone: "z4999", unregistered: null }];
  const invalid = [{ f200: undefined }, { zone: "z5000" }, { other: 1 }, ...names.map((name) => ({ [name]: "b" }))];
  const data = [...valid, ...invalid].map((each) => ({ f200: "a", ...each }));
  const program = `import { isWide } from "./packages/ext-wide/src/index.js";
    declare const console: { log(text: string): void };
    console.log(${JSON.stringify(data)}.map(isWide).join());`;
  expect(compileAndRun(files, program)).toBe(`${[...valid.map(() => true), ...invalid.map(() => false)]}\n`);
});

function entryOf(type: string, parts: object) {
  return {
    title: "Title",
    description: "Description.",
    type: "object",
    properties: { field: { type: "string", description: "A field." } },
    examples: [{ field: "value" }],
    ...parts,
    "x-registration": {
      type,
      status: "provisional",
      reference: "https://example.org",
      eventTypes: { call: "A call." },
    },
  };
}

/** The entries go through `registry check` first, as real ones do. */
async function generate(entries) {
  const named = entries.map((entry) => [`${entry["x-registration"].type}.json`, JSON.stringify(entry)]);
  const extensions = await loadRegistry(treeOf(Object.fromEntries(named)));
  const source = { ...readSchemas(ROOT), extensions, version: "1.0.0" };
  return (await plan([extensionPackages, listPackage, referencePages], source)).files;
}

function compileAndRun(files, program: string) {
  const fromSource = ([path, text]) => [
    path,
    text.replaceAll("./dist/index.d.ts", "./src/index.ts").replaceAll("./dist/", "./src/"),
  ];
  const root = treeOf({
    ...Object.fromEntries(Object.entries(files).map(fromSource)),
    "package.json": '{ "type": "module" }',
    "main.ts": program,
  });
  const scope = join(root, "node_modules", "@audit-record");
  mkdirSync(scope, { recursive: true });
  symlinkSync(join(ROOT, "packages", "core"), join(scope, "core"), "junction");
  for (const name of Object.keys(files).flatMap(
    (path) => /^packages\/(ext-.*)\/package\.json$/.exec(path)?.[1] ?? [],
  )) {
    symlinkSync(join(root, "packages", name), join(scope, name), "junction");
  }

  const modules = [...Object.keys(files).filter((path) => /\/src\/.*\.ts$/.test(path)), "main.ts"];
  const compilerOptions = { types: [], rootDir: ".", outDir: null };
  const project = { extends: join(ROOT, "tsconfig.base.json"), compilerOptions, files: modules, include: [] };
  writeFileSync(join(root, "tsconfig.json"), JSON.stringify(project));
  expect(compile([], root)).toBe("");
  return execFileSync(process.execPath, [join(root, "main.js")], { encoding: "utf8" });
}
