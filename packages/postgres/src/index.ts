export { type InitPostgresStoreOptions, initPostgresStore } from "./init.js";
export { snapshotPostgres } from "./snapshot.js";
export { type PostgresStoreOptions, postgresStore } from "./store.js";
