import { Readable } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { verifyChain } from "../src/index.js";
import { chainOf, extensions, jsonLines, linesOf } from "./support/trail.js";

const records = chainOf(3);
const lines = linesOf(records);

test.each([
  [{ requireEvent: ["x"] }, "requireEvents"],
  [{ require_events: ["x"] }, "requireEvents"],
  [{ "allow-segments": true }, "allowSegments"],
  [{ stirct: true }, "strict"],
  [{ haed: "x" }, "head"],
  [{ anchor: {} }, "anchors"],
  [{ checkpoint: "x" }, "checkpointAnchor"],
  [{ checkpoints: ["x"] }, "checkpointAnchor"],
  [{ key: "x" }, "checkpointAnchor"],
  [{ algorithm: "sha-512" }, "manifest"],
  [{ registry: "x" }, "loadRegistry"],
  [{ verifierKey: "x" }, "would not be made"],
  [{ expectedHead: "x" }, "would not be made"],
  [{ requireEvents: "tool_call" }, "list"],
  [{ anchors: ["a checkpoint's text"] }, "checkpointAnchor"],
  [{ allowSegments: "false" }, "boolean"],
])("%j is refused, and the message names %s", async (option, remedy) => {
  await expect(verifyChain(lines, { extensions, ...option })).rejects.toMatchObject({
    code: "invalid-option",
    message: expect.stringContaining(remedy),
  });
});

test("any other unknown key warns, unless its value is undefined", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  expect((await verifyChain(lines, { extensions, label: "June", checkpoint: undefined, threads: 1 })).ok).toBe(true);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('"label"')]]);
});

test.each([
  ["no options", () => verifyChain(lines), "extensions"],
  ["no records", () => verifyChain(undefined, { extensions }), "list of records"],
  [
    "chunks of bytes",
    () => verifyChain(Readable.from([Buffer.from(jsonLines(records))]), { extensions }),
    "into lines",
  ],
  ["chunks of text", () => verifyChain(Readable.from([jsonLines(records)]), { extensions }), "into lines"],
])("a call with %s names the mistake", async (_, call, remedy) => {
  await expect(call()).rejects.toMatchObject({ code: "invalid-option", message: expect.stringContaining(remedy) });
});
