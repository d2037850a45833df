import { mkdirSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expandPath, homeDirectory } from "../src/internal.js";
import { newDirectory } from "./support/events.js";

const env = { HOME: "/home/ada" };
const braced = (name) => `$\{${name}}`;

test.each([
  ["~", "/home/ada"],
  ["~/audit", "/home/ada/audit"],
  ["audit/~/old~", "audit/~/old~"],
  ["100%/5$/caf%C3%A9", "100%/5$/caf%C3%A9"],
])("%s is the path %s", (path, expected) => {
  expect(expandPath(path, env)).toBe(expected);
});

test.each([
  [braced("DB_URL"), braced("DB_URL")],
  [`~/${braced("env:TEAM")}/trail`, braced("env:TEAM")],
  ["$HOME/audit", "$HOME"],
  ["%APPDATA%\\audit", "%APPDATA%"],
  ["~ada/audit", "~ada"],
])("%s is refused, naming %s", (path, variable) => {
  expect(() => expandPath(path, env)).toThrow(`"${variable}" was not expanded`);
});

test("a directory that already has such a name is used", () => {
  const path = join(newDirectory(), "$TEAM");
  mkdirSync(path, { recursive: true });
  expect(expandPath(path, env)).toBe(path);
});

test.each(["", "relative"])("HOME=%j gives way to the account's own directory", (HOME) => {
  expect(homeDirectory({ HOME })).toBe(userInfo().homedir);
});
