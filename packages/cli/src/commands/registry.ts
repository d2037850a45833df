import type { Command } from "commander";
import type { Act } from "../exit.js";

export function addRegistryCommands(program: Command, act: Act): void {
  const registry = program
    .command("registry")
    .description("start, check and compare the entries that register extensions")
    .addHelpText("after", "\nExample:\n  audit-record registry check registry/extensions");

  registry
    .command("new")
    .description("write a starting entry")
    .argument("<type>", "the type id: lowercase letters, digits and hyphens")
    .option("--dir <dir>", "where to write it (default: registry/extensions)")
    .addHelpText("after", "\nExample:\n  audit-record registry new rate-limit")
    .action(
      act(async (io, type: string, flags: { dir?: string }) =>
        (await import("../registry/new.js")).runNew(io, type, flags),
      ),
    );

  registry
    .command("check")
    .description("explain what is wrong with a directory's entries, and how to mend it")
    .argument("<dir>", "holds the entries as *.json")
    .option("--json", "print the problems as JSON")
    .addHelpText("after", "\nExample:\n  audit-record registry check registry/extensions")
    .action(
      act(async (io, directory: string, flags: { json?: boolean }) =>
        (await import("../registry/check.js")).runCheck(io, directory, flags),
      ),
    );

  registry
    .command("diff")
    .description("list the changes between two registries, and fail if one could make a valid record invalid")
    .argument("<old-dir>", "the entries that trails were written under")
    .argument("<new-dir>", "the proposed entries")
    .option("--json", "print the changes as JSON")
    .addHelpText("after", "\nExample:\n  audit-record registry diff released/extensions registry/extensions")
    .action(
      act(async (io, oldDirectory: string, newDirectory: string, flags: { json?: boolean }) =>
        (await import("../registry/diff.js")).runDiff(io, oldDirectory, newDirectory, flags),
      ),
    );
}
