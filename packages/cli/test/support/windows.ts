import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory } from "../run-cli.js";

// Only cross-spawn is told that this is Windows, since Node.js itself would not work if it believed that.
const PRELOAD = `
  const { platform } = process;
  const isAskedByCrossSpawn = () => /cross-spawn/.test(new Error().stack.split("\\n")[3]);
  Object.defineProperty(process, "platform", { get: () => (isAskedByCrossSpawn() ? "win32" : platform) });`;

/** An environment in which programs are started as on Windows, with the shell script `cmdExe` in place of cmd.exe. */
export function simulatedWindows(cmdExe) {
  const directory = scratchDirectory();
  const [preload, comspec] = [join(directory, "preload.cjs"), join(directory, "cmd")];
  writeFileSync(preload, PRELOAD);
  writeFileSync(comspec, `#!/bin/sh\n${cmdExe}\n`, { mode: 0o755 });
  return { ...process.env, NODE_OPTIONS: `--require ${preload}`, comspec };
}
