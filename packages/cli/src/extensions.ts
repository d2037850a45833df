import type { Extension } from "@audit-record/core";
import { allExtensions } from "@audit-record/extensions";

/** The built-in extensions, and those in the directories given with `--registry`, which may replace them. */
export async function loadExtensions(directories: readonly string[] = []): Promise<Extension[]> {
  const extensions: Extension[] = [...allExtensions];
  for (const directory of directories) {
    const { loadRegistry } = await import("@audit-record/registry");
    extensions.push(...(await loadRegistry(directory, { extensions })));
  }
  return [...new Map(extensions.map((extension) => [extension.type, extension])).values()];
}
