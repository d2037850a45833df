// Generated from registry/core/adapter-hello.schema.json by "npm run generate". Do not edit.
/**
 * An adapter's answer to `hello`. Vectors that need what it does not list are skipped.
 */
export interface Hello {
  /**
   * The implementation's name.
   */
  name: string;
  /**
   * The implementation's version.
   */
  version: string | number;
  /**
   * The operations that it answers.
   */
  ops: string[];
  /**
   * The type ids of the extensions that it knows.
   */
  extensions: string[];
}
