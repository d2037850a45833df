import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageDirectories, ROOT } from "./workspace.js";

/** @returns {{ directory: string, name: string, isLibrary: boolean }[]} the packages that a release publishes */
export function publishedPackages() {
  return packageDirectories().flatMap((path) => {
    const directory = join(ROOT, path);
    const manifest = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
    return manifest.private ? [] : [{ directory, name: manifest.name, isLibrary: "exports" in manifest }];
  });
}
