import type { Extension } from "@audit-record/core";
import { allExtensions } from "@audit-record/extensions";

/** The registered extensions, and those whose entries are in the directories given with `--registry`. */
export async function loadExtensions(directories: readonly string[] = []): Promise<Extension[]> {
  const extensions: Extension[] = [...allExtensions];
  for (const directory of directories) {
    const { loadRegistry } = await import("@audit-record/registry");
    extensions.push(...(await loadRegistry(directory, { extensions })));
  }
  return extensions;
}
