import type { Command } from "commander";
import type { Act } from "../exit.js";
import type { WrapFlags } from "../hosts/wrap.js";
import { collect } from "./trail-options.js";

const CONFIG = "a host's configuration: JSON with mcpServers or servers, or TOML with mcp_servers";
const DRY_RUN = "show what would change, and write nothing";

const WRAP_HELP = `
Each server is named after its key. Comments and layout stay, and a backup is kept beside the file. Run it again to wrap
new servers or to change the flags; without "--", wrapped servers keep theirs.

Example:
  audit-record wrap ~/.cursor/mcp.json -- --store ~/trail`;

const UNWRAP_HELP = `
The file gets its original bytes back, apart from the edits that were made since.

Example:
  audit-record unwrap ~/.cursor/mcp.json`;

const STATUS_HELP = `
Exit status: 0 every file and journal was read, 2 one could not be.

Example:
  audit-record status`;

export function addHostCommands(program: Command, act: Act): void {
  program
    .command("wrap")
    .description("Put the proxy in front of the servers in a host's configuration.")
    .usage("[options] <config> [-- <proxy-flags...>]")
    .argument("<config>", CONFIG)
    .argument("[proxy-flags...]", "options of the proxy command, for every server")
    .option("--dry-run", DRY_RUN)
    .option("--include <name>", "also wrap this remote server, which has no credentials and needs no sign-in", collect)
    .option("--skip <name>", "leave this server as it is", collect)
    .addHelpText("after", WRAP_HELP)
    .action(
      act(async (io, config: string, proxyFlags: string[], flags: WrapFlags) =>
        (await import("../hosts/wrap.js")).wrap(io, config, proxyFlags, flags),
      ),
    );

  program
    .command("unwrap")
    .description("Take the proxy out of a host's configuration.")
    .argument("<config>", CONFIG)
    .option("--dry-run", DRY_RUN)
    .addHelpText("after", UNWRAP_HELP)
    .action(
      act(async (io, config: string, flags: WrapFlags) => (await import("../hosts/wrap.js")).unwrap(io, config, flags)),
    );

  program
    .command("status")
    .description("Show which servers are audited, where to, and what waits in the journal.")
    .argument("[config...]", "hosts' configurations (default: those in the hosts' usual places)")
    .option("--json", "print the same as JSON")
    .addHelpText("after", STATUS_HELP)
    .action(
      act(async (io, configs: string[], flags: { json?: boolean }) =>
        (await import("../hosts/status.js")).status(io, configs, flags),
      ),
    );
}
