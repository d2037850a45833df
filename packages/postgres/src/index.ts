export { type InitPostgresStoreOptions, initPostgresStore } from "./init.js";
export { postgresChains, postgresSnapshots, snapshotPostgres } from "./snapshot.js";
export { type PostgresStoreOptions, postgresStore } from "./store.js";
