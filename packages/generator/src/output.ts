import type { Extension } from "@audit-record/core";
import type { SchemaObject } from "ajv";

/** File contents, by path from the repository's root with `/` between its parts. */
export type Files = Record<string, string>;

/** One family of generated files. */
export interface Output<Source> {
  /**
   * The files and directories that hold nothing but generated files. Whatever is there and no output makes is stale,
   * and is removed. A last part may end in `*`.
   */
  owns: string[];
  files(source: Source): Files | Promise<Files>;
}

/** What every output may read. */
export interface Schemas {
  /** The repository's root. */
  root: string;
  /** Reads `registry/core/<name>.schema.json`. */
  schema(name: string): SchemaObject;
}

/** What the outputs of the second stage may read as well. */
export interface Registry extends Schemas {
  /** The checked entries, in order of type id. */
  extensions: readonly Extension[];
  /** The version that all published packages share. */
  version: string;
}
