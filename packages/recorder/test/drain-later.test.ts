// Much can happen to a store between a writer's death and the draining of its journal.
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { directoryStore } from "../src/index.js";
import { linesOf, newDirectory, numbered, recordAll } from "./support/events.js";
import { deadWriter, drain, killedWhileWriting } from "./support/journal.js";

test("a store behind a link gets its events, though the link led nowhere when they were recorded", async () => {
  const root = newDirectory();
  mkdirSync(root);
  symlinkSync("mounts/volume", join(root, "data"));
  const { journal } = deadWriter(numbered(3), directoryStore(join(root, "data/trail")).identity);
  mkdirSync(join(root, "mounts/volume"), { recursive: true });
  expect(await drain(directoryStore(join(root, "data/trail")), journal)).toMatchObject({ drained: 3 });
});

test.each([
  ["was removed", (directory) => rmSync(directory, { recursive: true }), ["vanished-records"]],
  ["has grown", (directory) => recordAll(directoryStore(directory, { rotateBytes: 1000 }), numbered(9)), []],
])("a drainer says whether records have vanished from a store that %s", async (_, change, codes) => {
  const directory = newDirectory();
  await recordAll(directoryStore(directory), numbered(3));
  const journal = await killedWhileWriting(directoryStore(directory));
  await change(directory);
  const { drained, errors } = await drain(directoryStore(directory), journal);
  expect([drained, errors.map(({ code }) => code)]).toEqual([1, codes]);
  expect(linesOf(directory).filter((line) => line.includes("cause=vanished-records"))).toHaveLength(codes.length);
});
