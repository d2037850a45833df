import { pointerTo } from "@audit-record/core/internal";

/** One difference between two registries. */
export interface RegistryChange {
  /** The entry's type id. */
  type: string;
  /** A JSON pointer into the entry. It is empty for the entry as a whole. */
  pointer: string;
  /** Whether a record that was valid could now be refused. True also where the opposite cannot be proven. */
  breaking: boolean;
  message: string;
}

/** A change, before it is tied to an entry. */
export type Change = Omit<RegistryChange, "type">;

export function change(path: readonly string[], breaking: boolean, message: string): Change {
  return { pointer: pointerTo(path), breaking, message };
}
