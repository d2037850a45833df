import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Files, Output, Schemas } from "./output.js";

/** How the generated part of the repository should look. */
export interface Plan {
  owns: string[];
  files: Files;
}

/** Runs outputs, without writing anything. */
export async function plan<Source>(outputs: Output<Source>[], source: Source): Promise<Plan> {
  const files: Files = {};
  for (const output of outputs) {
    for (const [path, text] of Object.entries(await output.files(source))) {
      if (path in files) throw new Error(`Two outputs make ${path}.`);
      files[path] = text;
    }
  }
  return { owns: outputs.flatMap((output) => output.owns), files };
}

/** The schemas of the repository at `root`. Each read gives a fresh copy, which its caller may change. */
export function readSchemas(root: string): Schemas {
  return {
    root,
    schema: (name) => JSON.parse(readFileSync(join(root, "registry/core", `${name}.schema.json`), "utf8")),
  };
}
