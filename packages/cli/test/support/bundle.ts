import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/**
 * Bundles modules as a web developer would, with no polyfill, so an import of a Node.js module fails the build.
 * The script defines the global `bundled`, which has each module under its key.
 */
export async function bundleForBrowser(modules) {
  const contents = Object.entries(modules)
    .map(([name, specifier]) => `export * as ${name} from "${specifier}";`)
    .join("\n");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: fileURLToPath(new URL(".", import.meta.url)) },
    bundle: true,
    platform: "browser",
    globalName: "bundled",
    write: false,
    logLevel: "silent",
  });
  return outputFiles[0].text;
}
