export { snapshotPostgres } from "./snapshot.js";
export { describeUrl } from "./url.js";
