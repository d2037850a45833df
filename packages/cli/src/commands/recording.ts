import type { Command } from "commander";
import type { Act } from "../exit.js";
import type { DrainFlags } from "../recording/drain.js";
import type { RecordFlags } from "../recording/record.js";
import { collect, once, positiveInteger } from "./trail-options.js";

const STORE = "a directory, or a postgres:// URL";
const CHAIN = 'the chain of a PostgreSQL store (default: "default")';
const ROTATE_BYTES = "begin a new file rather than grow past this size (default: 64 MiB)";

const RECORD_HELP = `
An event is {principal_id, event_type, tool_name, outcome, extensions}, and may add "follows": an id printed earlier.
Exit status: 0 all recorded, 1 some lines were bad and the rest are recorded, 2 the store could not be written.

Example:
  audit-record record ./trail < events.jsonl`;

const DRAIN_HELP = `
The next proxy on the store does the same. Proxies that are running keep their own events.
Exit status: 0 nothing that a dead proxy left for this store remains, 2 some of it does.

Example:
  audit-record drain ./trail`;

export function addRecordingCommands(program: Command, act: Act): void {
  program
    .command("record")
    .description("Record events from standard input (JSON Lines), and print each one's id once it is durable.")
    .argument("<store>", STORE)
    .option("--chain <name>", CHAIN, once)
    .option("--rotate-bytes <n>", ROTATE_BYTES, positiveInteger)
    .option("--registry <dir>", "also accept the extensions whose entries are <dir>/*.json", collect)
    .option("--timeout <seconds>", "give up when the store has taken nothing for this long", positiveInteger, 20)
    .addHelpText("after", RECORD_HELP)
    .action(
      act(async (io, store: string, flags: RecordFlags) =>
        (await import("../recording/record.js")).record(io, store, flags),
      ),
    );

  program
    .command("drain")
    .description("Write to a store the events that dead proxies left for it in the journal.")
    .argument("<store>", STORE)
    .option("--journal <dir>", "the journal that the proxies used (default: under the state directory)", once)
    .option("--chain <name>", CHAIN, once)
    .option("--rotate-bytes <n>", ROTATE_BYTES, positiveInteger)
    .option("--timeout <seconds>", "give up when the store has not answered for this long", positiveInteger, 20)
    .addHelpText("after", DRAIN_HELP)
    .action(
      act(async (io, store: string, flags: DrainFlags) =>
        (await import("../recording/drain.js")).drain(io, store, flags),
      ),
    );
}
