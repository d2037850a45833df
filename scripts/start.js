import { ensureBuilt } from "./workspace.js";

ensureBuilt();
// npm runs scripts in the package's root, but the paths on the command line are the caller's.
process.chdir(process.env.INIT_CWD ?? ".");
await import("../packages/cli/bin/audit-record.js");
