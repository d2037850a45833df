import type { Finding } from "@audit-record/core";

/**
 * A store's durable records as of one moment. It is a source for `verifyTrail`, from `@audit-record/trail`, and can be
 * read any number of times until it is closed. A store of your own becomes verifiable by giving one of these.
 *
 * @example
 * ```ts
 * const snapshot: Snapshot = {
 *   sources: [{ name: "my store", open: () => Readable.from(lines.map((line) => Buffer.from(`${line}\n`))) }],
 *   verbatim: true,
 *   close: async () => {},
 * };
 * const report = await verifyTrail([snapshot], { extensions });
 * ```
 */
export interface Snapshot {
  /** The records: the first `length` bytes of a file, or a stream of bytes that can be opened more than once. */
  sources: readonly ({ path: string; length: number } | { name: string; open(): AsyncIterable<Uint8Array> })[];
  /** The JSON text of the store's manifest. */
  manifest?: string | undefined;
  /** The store keeps each line as the recorder sealed it, so an added field or text that is not normalised is an edit. */
  verbatim?: boolean;
  /** The directory of a directory store. Whatever else lies in it is read as in any other directory. */
  directory?: string;
  /** What limits this reading, such as records that were held back. These become findings of the report. */
  findings?: readonly Finding[];
  /** Releases what the snapshot holds. Whoever took the snapshot calls this. */
  close(): Promise<void>;
}
