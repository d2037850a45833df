import type { Extension } from "@audit-record/core";
import { banner, notice, pageBanner } from "../code/banner.js";
import { jsonFile } from "../code/literal.js";
import { table, text } from "../code/markdown.js";
import { entryModule, indexModule } from "../extension/modules.js";
import { namesOf } from "../extension/names.js";
import { referencePage } from "../extension/reference.js";
import { testModule } from "../extension/tests.js";
import { typesModule } from "../extension/types.js";
import type { Files, Output, Registry } from "../output.js";

const ALL_ENTRIES = "registry/extensions";

/** One whole package for each entry. */
export const extensionPackages: Output<Registry> = {
  owns: ["packages/ext-*"],
  async files({ extensions, version }) {
    return Object.assign({}, ...(await Promise.all(extensions.map((each) => extensionPackage(each, version)))));
  },
};

/** The package that lists them all. */
export const listPackage: Output<Registry> = {
  owns: ["packages/extensions"],
  files({ extensions, version }) {
    const names = extensions.map(({ type }) => namesOf(type));
    const rows = extensions.map(({ type, entry }) => [`\`${namesOf(type).packageName}\``, text(entry.title)]);
    const manifest = {
      name: "@audit-record/extensions",
      version,
      description: "Every registered audit record extension.",
    };
    return inDirectory("packages/extensions", {
      ...configuration(
        ALL_ENTRIES,
        manifest,
        names.map(({ packageName }) => packageName),
      ),
      "src/index.ts": banner(ALL_ENTRIES) + listModule(extensions),
      "README.md": `${pageBanner(ALL_ENTRIES)}# @audit-record/extensions

Every registered audit record extension, for a program that must verify any trail. A producer needs only the packages of the extensions that it writes.

\`\`\`js
import { allExtensions } from "@audit-record/extensions";

console.log(allExtensions.map(({ type }) => type));
\`\`\`

${table(["Package", "Extension"], rows)}
`,
    });
  },
};

async function extensionPackage(extension: Extension, version: string): Promise<Files> {
  const names = namesOf(extension.type);
  const { entry } = extension;
  const head = banner(names.source);
  const description = `The ${extension.type} extension of audit records: types, a validator and a reader.`;
  return inDirectory(names.directory, {
    ...configuration(names.source, { name: names.packageName, version, description }, ["@audit-record/core"]),
    "README.md": pageBanner(names.source) + referencePage(extension),
    "src/index.ts": head + indexModule(extension, names),
    "src/types.ts": head + (await typesModule(entry, names)),
    "src/entry.ts": head + entryModule(extension),
    "test/examples.test.ts": head + testModule(extension, names),
  });
}

function listModule(extensions: readonly Extension[]): string {
  // Two type ids can share an export's name, but not a package's.
  const alias = (type: string): string => `$${type.replaceAll("-", "_")}`;
  const imports = extensions.map(({ type }) => {
    const { value, packageName } = namesOf(type);
    return `import { ${value} as ${alias(type)} } from "${packageName}";\n`;
  });
  const aliases = extensions.map(({ type }) => alias(type));
  return `${imports.join("")}
/**
 * Every registered extension, in order of type id.
 *
 * @example
 * \`\`\`ts
 * const report = await verifyChain(lines, { extensions: allExtensions });
 * \`\`\`
 */
export const allExtensions: readonly (${aliases.map((name) => `typeof ${name}`).join(" | ") || "never"})[] = [
${aliases.map((name) => `  ${name},\n`).join("")}];
`;
}

function configuration(source: string, identity: object, dependencies: string[]): Files {
  return {
    "package.json": jsonFile({
      "//": notice(source),
      ...identity,
      license: "Apache-2.0",
      type: "module",
      sideEffects: false,
      engines: { node: ">=20.19" },
      exports: { ".": { types: "./dist/index.d.ts", default: "./dist/index.js" } },
      files: ["dist"],
      scripts: { build: "tsc" },
      dependencies: Object.fromEntries(dependencies.map((name) => [name, "workspace:*"])),
    }),
    "tsconfig.json": banner(source) + jsonFile({ extends: "../../tsconfig.base.json", compilerOptions: { types: [] } }),
  };
}

function inDirectory(directory: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${directory}/${path}`, content]));
}
