/** A store's durable records as of one moment. Its sources are what `verifyTrail` takes. */
export interface Snapshot {
  sources: (string | { path: string; length: number } | { name: string; open(): AsyncIterable<Uint8Array> })[];
  /** The manifest's JSON text. */
  manifest: string | undefined;
  close(): Promise<void>;
}
