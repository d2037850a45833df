import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runCli, scratchDirectory } from "../run-cli.js";
import { simulatedWindows } from "../support/windows.js";

const ADAPTER = fileURLToPath(new URL("../../../../examples/adapters/typescript/adapter.js", import.meta.url));
const ONLY = ["--only", "core/ids/case"];

test("on Windows (simulated), an adapter may be a batch file", () => {
  const batchFile = join(scratchDirectory(), "adapter.cmd");
  writeFileSync(batchFile, "@node adapter.js\r\n");
  const env = simulatedWindows(`case "$*" in *adapter.cmd*) exec "${process.execPath}" "${ADAPTER}";; esac`);
  const { status, stdout, stderr } = runCli(["conformance", ...ONLY, "--", batchFile], { env });
  expect(status, stdout + stderr).toBe(0);
});

test("on Windows (simulated), a missing adapter is exit 2", () => {
  const env = simulatedWindows("exit 1");
  const { status, stderr } = runCli(["conformance", ...ONLY, "--", "no-such-adapter"], { env });
  expect(status).toBe(2);
  expect(stderr).toMatch(/no-such-adapter.*no such command/);
});
