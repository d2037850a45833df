import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { extensions } from "../../chain/test/support/trail.js";
// The built package, since a worker cannot load TypeScript.
import { verifyTrail } from "../dist/index.js";

export const verify = (sources, options) => verifyTrail(sources, { extensions, ...options });

/** A source that gives these bytes in pieces of one size. */
export function sourceOf(content, { size = 1 << 16, once = false, name = "input" } = {}) {
  const bytes = Buffer.from(content);
  async function* open() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  return { name, open, once };
}

/** A directory of these files, which is removed when the test ends. */
export function directoryOf(files) {
  const directory = mkdtempSync(join(tmpdir(), "audit-record-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}
