export { snapshotDirectory } from "./directory/snapshot.js";
export { type DirectoryStoreOptions, directoryStore } from "./directory/store.js";
export { createRecorder } from "./recorder.js";
export type { Snapshot } from "./snapshot.js";
export type { Batch, Damage, SealedRecord, Store, StoreOptions } from "./store.js";
export type { Counters, Gap, Receipt, Recorder, RecorderEvent, RecorderOptions } from "./types.js";
