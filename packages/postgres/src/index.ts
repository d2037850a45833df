export { type InitPostgresStoreOptions, initPostgresStore } from "./init.js";
export { type PostgresStoreOptions, postgresStore } from "./store.js";
