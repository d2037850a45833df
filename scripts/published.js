import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageDirectories, ROOT } from "./workspace.js";

/**
 * @typedef {object} PublishedPackage
 * @property {string} directory
 * @property {string} path its directory, relative to the root
 * @property {string} name
 * @property {string} version
 * @property {string} tarball the name that npm gives its tarball
 * @property {string[]} dependencies
 * @property {boolean} isLibrary
 */

/** @returns {PublishedPackage[]} the packages that a release publishes */
export function publishedPackages() {
  return packageDirectories().flatMap((path) => {
    const directory = join(ROOT, path);
    const manifest = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
    if (manifest.private) return [];
    const { name, version } = manifest;
    const tarball = `${name.slice(1).replace("/", "-")}-${version}.tgz`;
    const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
    return [{ directory, path, name, version, tarball, dependencies, isLibrary: "exports" in manifest }];
  });
}
