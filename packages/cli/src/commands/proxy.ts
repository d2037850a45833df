import { type Command, InvalidArgumentError, Option } from "commander";
import type { Act } from "../exit.js";
import type { ProxyFlags } from "../proxy/flags.js";
import { once, positiveInteger } from "./trail-options.js";

const HELP = `
With a command and no --policy, every byte, the end of input, signals and the exit status pass through. With --url, the proxy speaks
stdio to its host and Streamable HTTP to the server. With --listen as well, it is a reverse proxy.

Arguments, results and error text are never in a record, and are kept only with --evidence.
Each call is written to the journal before the server gets it.
If the store fails, calls still go through, and the next proxy on that store, or the drain command, writes what is
left in the journal.

Examples:
  audit-record proxy --server files -- npx -y @modelcontextprotocol/server-filesystem ./notes
  audit-record proxy --url http://127.0.0.1:3001/mcp --listen 127.0.0.1:8080
  audit-record proxy --url https://example.com/mcp --header-env Authorization=CRM_AUTHORIZATION`;

export function addProxyCommand(program: Command, act: Act): void {
  program
    .command("proxy")
    .description("Stand in front of an MCP server and record its calls.")
    .usage("[options] (-- <command...> | --url <url>)")
    .argument("[command...]", "the server's program and its arguments")
    .option("--store <store>", "a directory or postgres:// URL (default: in your state directory)", notBlank)
    .option("--chain <name>", "the chain in a PostgreSQL store (default: default)", notBlank)
    .option("--rotate-bytes <n>", "the size at which a directory store begins a new file", positiveInteger)
    .option("--journal <dir>", "where events wait for the store (default: in your state directory)", notBlank)
    .addOption(noJournal())
    .option(
      "--principal <id>",
      "who the calls are attributed to (default: the system user, or anonymous with --listen)",
      notBlank,
    )
    .option("--purpose <text>", 'why the calls are made (default: "not declared")', notBlank)
    .option("--client-purpose", "prefer the reason in a request's _meta, which may quote private data")
    .option(
      "--server <name>",
      "the server's name in the trail, rules and pins (default: its URL, or the name that it gives itself; with --policy, its URL or its program's name)",
      notBlank,
    )
    .option("--evidence <dir>", "keep payloads here, outside the chain, where they can be erased", notBlank)
    .addOption(
      new Option("--capture <which>", "the payloads to keep (default: arguments)").choices([
        "arguments",
        "results",
        "both",
      ]),
    )
    .option("--redact <key>", "remove members with this key from payloads, at any depth (repeatable)", collect)
    .option("--pseudonyms", "record a random stand-in for each principal, known only to the evidence directory")
    .option(
      "--evidence-max-bytes <n>",
      "keep no more payloads once they take this much (default: 1 GiB)",
      positiveInteger,
    )
    .option("--policy <file>", "allow, deny or hold each call as this policy says", notBlank)
    .option("--gate-state <dir>", "where pins and held calls are kept (default: in your state directory)", notBlank)
    .option("--url <url>", "the endpoint of a Streamable HTTP server, in place of a command", notBlank)
    .option("--header-env <name=variable>", "send the server this header, from the environment (repeatable)", collect)
    .option("--bearer-env <variable>", "send the server this variable's value as a bearer token", notBlank)
    .option("--listen <host:port>", "serve Streamable HTTP here, in place of stdio; port 0 picks a free one", notBlank)
    .option("--allow-host <name>", "a host name by which clients reach the proxy (repeatable)", collect)
    .option("--allow-origin <origin>", "a web origin whose pages may use the proxy (repeatable)", collect)
    .option("--jwks <file-or-url>", "take the principal from bearer tokens that these keys have signed", notBlank)
    .option("--issuer <iss>", "the issuer that a token must name", notBlank)
    .option("--audience <aud>", "the audience that a token must name", notBlank)
    .option("--principal-claim <name>", "the claim that holds the principal (default: sub)", notBlank)
    .passThroughOptions()
    .configureOutput({ outputError: (text, write) => write(withoutValues(text)) })
    .addHelpText("after", HELP)
    .action(
      act(async (io, command: string[], flags: ProxyFlags) =>
        (await import("../proxy/run.js")).proxy(io, command, flags),
      ),
    );
}

/** Commander would make this the negation of `--journal`, and let whichever comes last win in silence. */
function noJournal(): Option {
  const option = new Option("--no-journal", "keep waiting events in memory, where a kill or an outage can lose them");
  option.negate = false;
  return option.conflicts("journal");
}

// A store's URL may hold a password, and so may a server's own option that came before its program by mistake.
function withoutValues(message: string): string {
  return message.replace(/(unknown option '[^=]*)=.*'/s, "$1'").replace(/ argument '.*' is invalid/s, " is invalid");
}

function notBlank(value: string, earlier: string | undefined): string {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be blank.");
  return once(value, earlier);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
