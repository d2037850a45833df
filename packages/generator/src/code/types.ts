import type { SchemaObject } from "ajv";
import { compile } from "json-schema-to-typescript";

/**
 * TypeScript declarations for a schema, named by its titles. An object gets an index signature only where its schema
 * has `additionalProperties`, so that a misspelt field fails to compile.
 */
export function compileTypes(schema: SchemaObject): Promise<string> {
  return compile(structuredClone(schema), schema.title, {
    additionalProperties: false,
    bannerComment: "",
    ignoreMinAndMaxItems: true,
    style: { printWidth: 120, bracketSpacing: true },
    $refOptions: { resolve: { external: false } },
  });
}
