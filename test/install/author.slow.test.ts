import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, expect, it } from "vitest";
import { chainOf, jsonLines } from "../../packages/chain/test/support/trail.js";
import { commitAll, copyRepository, ROOT, scratchForFile, shellIn } from "./outside.js";

const TYPE = "test-tide-gauge";
const ENTRY = `registry/extensions/${TYPE}.json`;
const CHANGESET = `.changeset/${TYPE}.md`;
const GENERATE = ["npm", "run", "--silent", "generate"];
const CHECK = [...GENERATE, "--", "--check"];
const COMMAND = ["npm", "start", "--silent", "--"];

const copy = scratchForFile();
const elsewhere = scratchForFile();
const at = (path) => join(copy, path);
// The checkout's cache spares rebuilding the packages that an entry does not touch.
const run = shellIn(copy, { TURBO_CACHE_DIR: process.env.TURBO_CACHE_DIR ?? join(ROOT, ".turbo/cache") });

beforeAll(() => copyRepository(copy));
afterEach(async () => {
  await run(["git", "checkout", "--quiet", "--force", "main"]);
  await run(["git", "clean", "--quiet", "--force", "-d"]);
});

it("makes all its files again from the registry alone", async () => {
  const packages = readdirSync(at("packages")).filter((name) => /^ext(-|ensions$)/.test(name));
  const paths = [
    ...packages.map((name) => `packages/${name}`),
    ...["core", "chain", "registry", "conformance"].map((name) => `packages/${name}/src/generated`),
    ...["docs/extensions", "docs/extensions.md", "registry/generated", "vectors/core", "vectors/extensions"],
  ];
  for (const path of paths) rmSync(at(path), { recursive: true });
  await run(GENERATE);
  expect(await changedPaths()).toEqual([]);
});

it("names each generated file that is edited, missing or extra, and leaves it so", async () => {
  const paths = ["docs/extensions.md", "registry/generated/index.json", "packages/extensions/src/more.ts"];
  appendFileSync(at(paths[0]), "\n");
  rmSync(at(paths[1]));
  writeFileSync(at(paths[2]), "");
  const output = await run(CHECK, { status: 1 });
  for (const path of paths) expect(output).toContain(path);
  expect(await changedPaths()).toEqual(paths);
});

it("generates nothing from an entry with a problem", async () => {
  writeFileSync(at(ENTRY), "{}");
  expect(await run(GENERATE, { status: 1 })).toContain(`${ENTRY} at /x-registration`);
  expect(await changedPaths()).toEqual([ENTRY]);
});

it("registers an extension from one entry, and withdraws it without a trace", async () => {
  // Another project's trail, which is sealed with none of our code.
  const theirs = join(elsewhere, "theirs.jsonl");
  writeFileSync(theirs, jsonLines(chainOf([{ extensions: { [TYPE]: { decision: "permit", height: "120" } } }])));
  expect(await run([...COMMAND, "verify", theirs], { status: 1 })).toContain("unregistered-extension");

  await run([...COMMAND, "registry", "new", TYPE]);
  editEntry(ENTRY, (entry) => {
    entry.properties.buoys = { type: ["string", "null"], format: "string-set", description: "The buoys */ <b>read." };
    entry.properties.height = { type: "string", pattern: "^[0-9]+$", maxLength: 4, description: "In centimetres." };
    entry.examples.push({ decision: "permit", buoys: '["east","west"]', height: "120" });
  });
  writeChangeset();
  await run(CHECK, { status: 1 });
  await run(GENERATE);
  await run(CHECK);
  await expectOnlyGeneratedChanges(TYPE);
  await run(["npm", "run", "lint"]);
  await run(["npm", "test", "--", "packages/ext-", "packages/generator/test/whole-record", "test/imports"]);
  await run(["npm", "run", "test:slow", "--", "test/samples", "-t", TYPE]);
  await run([...COMMAND, "verify", theirs]);

  const store = join(elsewhere, "store");
  const event = { principal_id: "p", event_type: "tool_call", tool_name: "t", outcome: "allowed" };
  const extensions = { [TYPE]: { decision: "permit", buoys: ["west", "east"] } };
  await run([...COMMAND, "record", store], { input: `${JSON.stringify({ ...event, extensions })}\n` });
  await run([...COMMAND, "verify", "--strict", store]);
  const adapter = ["node", "examples/adapters/typescript/adapter.js"];
  const { results } = JSON.parse(
    await run([...COMMAND, "conformance", "--json", "--strict", "--only", `*${TYPE}*`, "--", ...adapter]),
  );
  const statuses = results.filter(({ id }) => id.includes(TYPE)).map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set(["passed"]));
  expect(await run(["node", "scripts/registry-diff.js"])).toMatch(new RegExp(`harmless +${TYPE}`));

  for (const path of [ENTRY, CHANGESET]) rmSync(at(path));
  await run(GENERATE);
  expect(await changedPaths()).toEqual([]);
  expect(existsSync(at(`packages/ext-${TYPE}`))).toBe(false);
  expect(await run([...COMMAND, "verify", store], { status: 1 })).toContain("unregistered-extension");
});

it("finds a branch's break of the registry, though a later commit follows it", async () => {
  await run(["git", "checkout", "--quiet", "-b", "proposal"]);
  editEntry("registry/extensions/caller-governance.json", (entry) => entry.required.push("session_id"));
  await commitAll(copy);
  writeChangeset();
  await commitAll(copy);
  for (const base of [[], ["main"]]) {
    expect(await run(["node", "scripts/registry-diff.js", ...base], { status: 1 })).toMatch(/BREAKING.*session_id/);
  }
  expect(await run(["node", "scripts/registry-diff.js", "no-such-branch"], { status: 2 })).toContain("no-such-branch");
});

it("gives every package one new version for a release, and leaves nothing stale", async () => {
  const versionOf = (name) => JSON.parse(readFileSync(at(`packages/${name}/package.json`), "utf8")).version;
  const before = versionOf("core");
  writeChangeset();
  await run(["npm", "run", "--silent", "release:version"]);
  await run(CHECK);
  expect(versionOf("core")).not.toBe(before);
  expect(new Set(readdirSync(at("packages")).map(versionOf))).toEqual(new Set([versionOf("core")]));
});

async function changedPaths() {
  const lines = await run(["git", "status", "--porcelain", "--untracked-files=all"]);
  return lines.split("\n").flatMap((line) => line.slice(3) || []);
}

/** Core, chain and the harness are not in this list, so they stay byte for byte the same. */
async function expectOnlyGeneratedChanges(type: string) {
  const expected = [
    new RegExp(`^packages/ext-${type}/`),
    /^packages\/extensions\//,
    new RegExp(`^docs/extensions(/${type})?\\.md$`),
    /^registry\/generated\//,
    new RegExp(`^vectors/extensions/${type}\\.json$`),
    /^pnpm-lock\.yaml$/,
  ];
  const authors = [`registry/extensions/${type}.json`, CHANGESET];
  const changed = (await changedPaths()).filter((path) => !authors.includes(path));
  expect(changed.filter((path) => !expected.some((pattern) => pattern.test(path)))).toEqual([]);
  expect(expected.filter((pattern) => !changed.some((path) => pattern.test(path)))).toEqual([]);
}

function editEntry(path: string, edit) {
  const entry = JSON.parse(readFileSync(at(path), "utf8"));
  edit(entry);
  writeFileSync(at(path), JSON.stringify(entry, null, 2));
}

function writeChangeset() {
  writeFileSync(at(CHANGESET), `---\n"@audit-record/extensions": minor\n---\n\nRegister ${TYPE}.\n`);
}
