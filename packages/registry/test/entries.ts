import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const TYPE = "test-meter";

/**
 * A valid entry, with edits by JSON pointer. `undefined` removes a key.
 * A path's keys hold no `/`, so a pointer needs no escapes here.
 */
export function entryWith(...edits: Record<string, unknown>[]) {
  const entry = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "Test meter",
    description: "What a meter decided.",
    type: "object",
    required: ["verdict"],
    properties: {
      verdict: { type: "string", enum: ["fits", "over", "unknown"], description: "The verdict." },
      note: { type: ["string", "null"], description: "Free text." },
      urgent: { type: "boolean", description: "Whether it was urgent." },
    },
    examples: [{ verdict: "fits" }],
    "x-registration": {
      type: TYPE,
      status: "provisional",
      reference: "https://example.org/test-meter",
      eventTypes: { tool_call: "A call is metered.", refill: "The meter is refilled." },
      outcomeBinding: { field: "verdict", values: { over: ["denied", "deferred"] } },
    },
  };
  for (const [pointer, value] of edits.flatMap(Object.entries)) {
    const keys = pointer.split("/").slice(1);
    const key = keys.pop();
    const parent = keys.reduce((object, step) => object[step], entry);
    if (value === undefined) delete parent[key];
    else Object.defineProperty(parent, key, { value: structuredClone(value), enumerable: true, configurable: true });
  }
  return entry;
}

/** A directory of files, removed when the test ends. What is neither text nor bytes is written as JSON. */
export function directoryOf(files: Record<string, unknown>) {
  const directory = mkdtempSync(join(tmpdir(), "audit-record-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(directory, name), isRaw ? content : JSON.stringify(content));
  }
  return directory;
}

export function registryOf(entry: unknown) {
  return directoryOf({ [`${TYPE}.json`]: entry });
}
