// npm runs this when it installs the repository from a git URL, and then keeps only the root manifest's `files`.
import { ensureBuilt } from "./workspace.js";

// pnpm runs it too, at the end of the very install that the build asks for.
if (!process.env.npm_config_user_agent?.startsWith("pnpm/") && !process.env.AUDIT_RECORD_PREPARING) {
  process.env.AUDIT_RECORD_PREPARING = "1";
  // These describe the outer install. Inherited, they would send the workspace's own to a global directory.
  for (const name of ["global", "location", "prefix", "omit", "include"]) delete process.env[`npm_config_${name}`];
  ensureBuilt();
}
