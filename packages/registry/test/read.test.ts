import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { checkRegistry, loadRegistry } from "../src/index.js";
import { directoryOf, entryWith, registryOf, TYPE } from "./entries.js";

const ENTRY = entryWith({ "/title": "Zähler 📦" });
const TEXT = JSON.stringify(ENTRY, null, 2);

it.each([
  ["a UTF-8 BOM and CRLF", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
  ["UTF-16LE", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
])("reads an entry saved with %s", async (_, content) => {
  expect(await loadRegistry(registryOf(content))).toEqual([{ type: TYPE, entry: ENTRY }]);
});

it.each([
  ["nothing", "", "", /not JSON/],
  ["a trailing comma", '{\n"title": "x",\n}', "", /on line 3.*trailing commas/],
  ["Latin-1", Buffer.from(TEXT, "latin1"), "", /UTF-8/],
  ["an array", "[]", "", /An entry must be of type object/],
  ["null", "null", "", /An entry must be of type object/],
  ["a repeated key", TEXT.replace('"note":', '"verdict":'), "/properties/verdict", /twice/],
  ["over 1 MiB", TEXT + " ".repeat(1 << 20), "", /1 MiB/],
  [
    "deep nesting",
    TEXT.replace('"Free text."', "[".repeat(1e5) + "]".repeat(1e5)),
    "/properties/note/description",
    /string/,
  ],
])("explains a file that holds %s", async (_, content, pointer, says) => {
  const { problems } = await checkRegistry(registryOf(content));
  expect(problems).toMatchObject([{ pointer }]);
  expect(`${problems[0].message} ${problems[0].fix}`).toMatch(says);
});

it("passes over other files, and explains a directory that is named like an entry", async () => {
  const directory = directoryOf({ "README.md": "x", [`._${TYPE}.json`]: "x", [`${TYPE}.json~`]: "x" });
  mkdirSync(join(directory, "folder.json"));
  const { problems } = await checkRegistry(directory);
  expect(problems).toMatchObject([{ file: join(directory, "folder.json"), message: "This is not a regular file." }]);
});

it.each([
  ["absent", /absent: it does not exist/],
  [`${TYPE}.json`, /json: it is not a directory/],
])("throws if the directory is %s", async (name, says) => {
  await expect(checkRegistry(join(registryOf(ENTRY), name))).rejects.toMatchObject({
    code: "unreadable-input",
    message: expect.stringMatching(says),
  });
});

it("does not pass over an entry whose extension is in capitals", async () => {
  const { problems } = await checkRegistry(directoryOf({ [`${TYPE}.JSON`]: JSON.stringify(ENTRY) }));
  expect(problems).toMatchObject([{ fix: "Rename it to end in .json." }]);
});
