import type { SchemaObject } from "ajv";
import { compile } from "json-schema-to-typescript";

/**
 * TypeScript declarations for a schema, named by its titles. An object gets an index signature only where its schema
 * has `additionalProperties`, so that a misspelt field fails to compile.
 */
export async function compileTypes(schema: SchemaObject): Promise<string> {
  const declarations = await compile(structuredClone(schema), schema.title, {
    additionalProperties: false,
    bannerComment: "",
    ignoreMinAndMaxItems: true,
    style: { printWidth: 120, bracketSpacing: true },
    $refOptions: { resolve: { external: false } },
  });
  // The library notes array limits in tags that TSDoc does not have.
  return declarations.replace(/^(?: *\*\n)? *\* @(?:min|max)Items \d+\n/gm, "").replace(/^ *\/\*\*\n *\*\/\n/gm, "");
}
