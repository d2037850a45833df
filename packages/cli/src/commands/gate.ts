import type { Command } from "commander";
import type { Act } from "../exit.js";
import type { GateFlags } from "../gate/run.js";
import { once } from "./trail-options.js";

const STATE = "the directory that the proxy was given (default: under the state directory)";
const ID = "an id from `gate pending`, or from a refusal";
const EXAMPLE_ID = "5f0c1e7ab2d94c3688e1f04a9b7d2c65";

export function addGateCommands(program: Command, act: Act): void {
  const gate = program
    .command("gate")
    .description("Review the calls and changed tools that a proxy's policy has stopped.")
    .addHelpText("after", "\nExample:\n  audit-record gate pending");
  const subcommand = (name: string, description: string, example: string): Command =>
    gate
      .command(name)
      .description(description)
      .option("--gate-state <dir>", STATE, once)
      .addHelpText("after", `\nExample:\n  audit-record gate ${name} ${example}`);

  subcommand("pending", "List the held calls and the changes that wait for a decision.", "--json")
    .option("--json", "print a JSON array of {id, kind, server, tool}")
    .action(act(async (io, flags: GateFlags) => (await import("../gate/run.js")).pending(io, flags)));

  subcommand("diff", "Show a change field by field, or a held call with its arguments.", EXAMPLE_ID)
    .argument("<id>", ID)
    .action(act(async (io, id: string, flags: GateFlags) => (await import("../gate/run.js")).diff(io, id, flags)));

  for (const [name, decision, description] of [
    ["approve", "approved", "Release a held call, or pin a changed definition."],
    ["deny", "denied", "Refuse a held call, or keep a change blocked and stop listing it."],
  ] as const) {
    subcommand(name, description, EXAMPLE_ID)
      .argument("<id>", ID)
      .option("--approver <name>", "who to record as deciding (default: this account's name)", once)
      .action(
        act(async (io, id: string, flags: GateFlags) =>
          (await import("../gate/run.js")).decide(io, id, decision, flags),
        ),
      );
  }
}
