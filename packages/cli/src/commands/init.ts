import type { Command } from "commander";
import type { Act } from "../exit.js";
import type { InitFlags } from "../recording/init.js";
import { once } from "./trail-options.js";

const HELP = `
A directory is also created on first use. For PostgreSQL, run this as the database's owner: once, and again to grant
another role or to upgrade the tables. A role must exist, and loses any other rights that it held on the store.

Examples:
  audit-record init ./trail --group-readable
  audit-record init postgres://owner@db.example.org/audit --grant gateway --grant-read auditor
  audit-record init postgres://owner@db.example.org/audit --chain ada-laptop --grant-chain ada`;

export function addInitCommand(program: Command, act: Act): void {
  program
    .command("init")
    .description("Create a store.")
    .argument("<store>", "a directory, or a postgres:// URL")
    .option("--chain <name>", 'the chain of a PostgreSQL store (default: "default")', once)
    .option("--grant <role>", "let a PostgreSQL role append to and read every chain", once)
    .option("--grant-read <role>", "let a PostgreSQL role read every chain", once)
    .option("--grant-chain <role>", "let a PostgreSQL role append to and read only the chain that --chain names", once)
    .option("--group-readable", "let a directory's group read its files, including those begun later")
    .option("--verifier-ref <uri>", "the verifier that the manifest points to", once)
    .addHelpText("after", HELP)
    .action(
      act(async (io, store: string, flags: InitFlags) => (await import("../recording/init.js")).init(io, store, flags)),
    );
}
