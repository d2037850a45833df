import { type Command, Option } from "commander";
import type { Act } from "../exit.js";
import { collect, once } from "./trail-options.js";

export function addPruneCommand(program: Command, act: Act): void {
  program
    .command("prune")
    .description("remove a store's old records, keeping the few hashes that stand for them")
    .argument("<store>", "a directory store, or a postgres:// URL of the tables' owner")
    .requiredOption("--before <time>", "a date in UTC, or a time with its zone; earlier records are removed", once)
    .requiredOption("--checkpoint <file>", "the latest checkpoint; only records that it covers are removed", once)
    .requiredOption("--key <verifier-key>", "the key that signed the checkpoint; may repeat", collect)
    .option("--archive <dir>", "save the records in this directory first", once)
    .option("--dry-run", "say what would be removed, and change nothing")
    .option("--chain <name>", "the chain in a PostgreSQL store (default: default)", once)
    .option("--registry <dir>", "also accept the extension entries in this directory", collect)
    // An earlier pruning is always accepted here, but a script may pass the same flags to every command.
    .addOption(new Option("--allow-pruned").hideHelp())
    .addHelpText(
      "after",
      '\nExample:\n  audit-record prune ./trail --before 2026-06-01 --checkpoint latest --key "$(cat billing.pub)"',
    )
    .action(act(async (io, store, flags) => (await import("../checkpoint/prune.js")).prune(io, store, flags)));
}
