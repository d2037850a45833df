// The second stage. The first has run, so an output here may import core, chain and registry.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { loadRegistry } from "@audit-record/registry";
import type { Output, Registry } from "./output.js";
import { extensionPackages, listPackage } from "./outputs/packages.js";
import { referencePages } from "./outputs/pages.js";
import { portableFiles } from "./outputs/portable.js";
import { type Plan, plan, readSchemas } from "./plan.js";
import { vectorFiles } from "./vectors/vector-files.js";

const OUTPUTS: Output<Registry>[] = [extensionPackages, listPackage, referencePages, portableFiles, vectorFiles];

/** Everything that comes from `registry/extensions`. It throws if an entry fails `registry check`. */
export async function planFromEntries(root: string): Promise<Plan> {
  const extensions = await loadRegistry(relative(".", join(root, "registry/extensions")));
  const { version } = JSON.parse(readFileSync(join(root, "packages/core/package.json"), "utf8"));
  return plan(OUTPUTS, { ...readSchemas(root), extensions, version });
}
