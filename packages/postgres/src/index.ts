export { type InitPostgresStoreOptions, initPostgresStore } from "./init.js";
export { prunablePostgres } from "./prune.js";
export { postgresChains, postgresSnapshots, snapshotPostgres } from "./snapshot.js";
export { type PostgresStoreOptions, postgresStore } from "./store.js";
