import { type Command, InvalidArgumentError } from "commander";
import type { ProxyFlags } from "../proxy/run.js";

const HELP = `
Every byte, the end of input, signals and the exit status pass through. Arguments, results and error text are never
recorded. If the store fails, calls still go through, and standard error says so.

Example:
  audit-record proxy --server files -- npx -y @modelcontextprotocol/server-filesystem ./notes`;

export function addProxyCommand(program: Command): void {
  program
    .command("proxy")
    .description("run a stdio MCP server and record its calls")
    .usage("[options] -- COMMAND...")
    .argument("<COMMAND...>", "the server's program and its arguments")
    .option("--store <STORE>", "a directory or postgres:// URL (default: in your state directory)", notBlank)
    .option("--chain <NAME>", "the chain in a PostgreSQL store (default: default)", notBlank)
    .option("--rotate-bytes <N>", "the size at which a directory store begins a new file", positiveInteger)
    .option("--principal <ID>", "who the calls are attributed to (default: the system user)", notBlank)
    .option("--purpose <TEXT>", 'why the calls are made (default: "not declared")', notBlank)
    .option("--client-purpose", "prefer the reason in a request's _meta, which may quote private data")
    .option("--server <NAME>", "the server's name in the trail (default: the name that it gives itself)", notBlank)
    .passThroughOptions()
    // A server's own option may come before its program by mistake, and its value may be a secret.
    .configureOutput({ outputError: (text, write) => write(text.replace(/(unknown option '[^=]*)=.*'/s, "$1'")) })
    .addHelpText("after", HELP)
    .action(async (command: string[], flags: ProxyFlags) => {
      const { proxy } = await import("../proxy/run.js");
      await proxy(command, flags);
    });
}

function notBlank(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be blank.");
  return value;
}

function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,14}$/.test(value)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(value);
}
