// Generated from registry/core/entry.schema.json by "npm run generate". Do not edit.
/**
 * An extension's registration: a JSON Schema of its data, plus `x-registration`.
 */
export interface ExtensionEntry {
  /**
   * The dialect of JSON Schema.
   */
  $schema?: "https://json-schema.org/draft/2020-12/schema";
  /**
   * A note for those who maintain the entry.
   */
  $comment?: string;
  /**
   * The extension's name, for people.
   */
  title: string;
  /**
   * What the extension records.
   */
  description: string;
  /**
   * An extension's data is always an object.
   */
  type: "object";
  /**
   * The fields that every record must carry.
   */
  required?: string[];
  /**
   * For a field, the other fields that a record must carry with it. A null counts as present.
   */
  dependentRequired?: {
    [k: string]: string[];
  };
  /**
   * The fields, by name.
   */
  properties: {
    [k: string]: FieldSchema;
  };
  /**
   * Valid data. Tests and vectors are made from these.
   */
  examples: {
    [k: string]: unknown;
  }[];
  /**
   * What JSON Schema has no keyword for.
   */
  "x-registration": {
    /**
     * The type id: the key of this data in a record's `extensions`.
     */
    type: string;
    /**
     * How settled the registration is. A verdict that rests on a provisional type says so.
     */
    status: "provisional" | "registered" | "deprecated";
    /**
     * Where the extension is specified, usually a URL.
     */
    reference: string;
    /**
     * Each `event_type` that the extension knows, and when it is recorded.
     */
    eventTypes: {
      [k: string]: string;
    };
    outcomeBinding?: BindingSchema;
    /**
     * Several bindings. All of them must hold, and so must `outcomeBinding`.
     */
    outcomeBindings?: BindingSchema[];
  };
}
/**
 * One field: a string or a boolean, nullable or not.
 */
export interface FieldSchema {
  /**
   * `string` or `boolean`, alone or in a list with `null`.
   */
  type: "string" | "boolean" | ("string" | "boolean" | "null")[];
  /**
   * What the field holds.
   */
  description: string;
  /**
   * A note for those who maintain the entry.
   */
  $comment?: string;
  /**
   * The only values allowed. That of a nullable field lists null too.
   */
  enum?: (string | boolean | null)[];
  /**
   * A regular expression, in Unicode mode, that must match somewhere in a string.
   */
  pattern?: string;
  /**
   * The fewest code points in a string.
   */
  minLength?: number;
  /**
   * The most code points in a string.
   */
  maxLength?: number;
  /**
   * A named encoding that a string must follow.
   */
  format?: "timestamp" | "digest" | "string-set" | "word-set" | "uri";
}
/**
 * How one field's value limits the record's `outcome`.
 */
export interface BindingSchema {
  /**
   * The field that holds the decision.
   */
  field: string;
  /**
   * The outcomes that go with each value. A boolean is listed as `true` or `false`.
   */
  values: {
    [k: string]: ("allowed" | "denied" | "deferred" | "error")[];
  };
  /**
   * The outcomes that go with any other value. Without it, another value binds nothing.
   */
  otherwise?: ("allowed" | "denied" | "deferred" | "error")[];
}
