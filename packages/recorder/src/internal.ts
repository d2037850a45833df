export { syncDirectory } from "./directory/files.js";
export { shareWithGroup } from "./directory/permissions.js";
export { isDirectoryStore, snapshotDirectory } from "./directory/snapshot.js";
export { inspectLastRecord } from "./last-record.js";
export { checkAppendable, checkFormat, createManifest, type StoreKind } from "./manifest.js";
export { openAndMend } from "./open-and-mend.js";
export { expandPath, homeDirectory } from "./paths.js";
export { repairName } from "./repair-text.js";
export type { Snapshot } from "./snapshot.js";
