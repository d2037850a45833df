import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./pages.js";

/** Runs the TypeScript compiler, and gives the errors that it printed: nothing if the code compiles. */
export function compile(args, cwd) {
  const tsc = join(ROOT, "node_modules/@typescript/native/bin/tsc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, ...args], { cwd, encoding: "utf8" });
  return status === 0 ? "" : `tsc ended with ${status}:\n${stdout}${stderr}`;
}
