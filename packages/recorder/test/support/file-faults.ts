import promises from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { onTestFinished } from "vitest";

const BY_PATH = ["chmod", "mkdir", "open", "readdir", "rename", "stat"];
const BY_HANDLE = ["close", "datasync", "read", "readFile", "sync", "truncate", "write"];

export const systemError = (code) => Object.assign(new Error(`${code}: injected`), { code });

/**
 * Passes each file operation under a directory to `intercept({ name, path, args, run })`, until the returned function
 * is called. `run` does the real thing, with other arguments if it is given any.
 */
export function interceptFiles(under, intercept) {
  const real = { ...promises };
  let active = true;
  const pass = async (name, path, args, operation) => {
    const run = (...changed) => operation(...(changed.length > 0 ? changed : args));
    if (!active || !String(path).startsWith(under)) return run();
    // A descriptor is gone even when closing it fails.
    if (name === "close") return run().then(() => intercept({ name, path, args, run: async () => {} }));
    return intercept({ name, path, args, run });
  };
  for (const name of BY_PATH) {
    promises[name] = async (...args) => {
      const result = await pass(name, args[0], args, real[name]);
      for (const method of name === "open" ? BY_HANDLE : []) {
        const operation = result[method].bind(result);
        result[method] = (...own) => pass(method, args[0], own, operation);
      }
      return result;
    };
  }
  syncBuiltinESMExports();
  const restore = () => {
    if (!active) return;
    active = false;
    for (const name of BY_PATH) promises[name] = real[name];
    syncBuiltinESMExports();
  };
  onTestFinished(restore);
  return restore;
}
