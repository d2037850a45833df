import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const PROGRAM =
  process.env.CHROMIUM_BIN ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name)))
    .find((path) => existsSync(path));

/** Whether tests that need Chromium are to be skipped, which it says. Under AUDIT_RECORD_REQUIRE_ALL they never are. */
export function skipWithoutChromium() {
  if (PROGRAM !== undefined || process.env.AUDIT_RECORD_REQUIRE_ALL) return false;
  process.stderr.write("Skipped the browser tests: no chromium was found. Install it, or set CHROMIUM_BIN.\n");
  return true;
}

export function launchChromium() {
  if (PROGRAM === undefined) throw new Error("Chromium is not installed.");
  return chromium.launch({ executablePath: PROGRAM });
}
