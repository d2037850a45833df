import type { ExtensionEntry } from "./generated/entry.js";
import type { Outcome } from "./generated/record.js";

/**
 * A registered extension, as its package exports it. It is plain JSON, so it can be sent to a worker.
 *
 * @typeParam Type - The type id.
 * @typeParam Data - The extension's data in a record.
 * @typeParam Input - The same as a writer may give it, with sets as arrays.
 */
export interface Extension<Type extends string = string, Data = unknown, Input = Data> {
  readonly type: Type;
  readonly entry: ExtensionEntry;
  /** Lets TypeScript infer the types of the data. It is absent at run time. */
  readonly types?: { data: Data; input: Input };
}

/**
 * What happened, as a writer gives it: a record without its id, time and hashes.
 *
 * @typeParam E - The union of the extensions that it may carry.
 */
export interface AuditEvent<E extends Extension = Extension> {
  principal_id: string;
  event_type: string;
  tool_name: string | null;
  outcome: Outcome;
  extensions: { [Each in E as Each["type"]]?: NonNullable<Each["types"]>["input"] };
}
