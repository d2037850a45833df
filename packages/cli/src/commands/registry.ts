import type { Command } from "commander";

export function addRegistryCommands(program: Command): void {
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
    .action(async (type: string, flags: { dir?: string }) => {
      await (await import("../registry/new.js")).runNew(type, flags);
    });

  registry
    .command("check")
    .description("explain what is wrong with a directory's entries, and how to mend it")
    .argument("<dir>", "holds the entries as *.json")
    .option("--json", "print the problems as JSON")
    .addHelpText("after", "\nExample:\n  audit-record registry check registry/extensions")
    .action(async (directory: string, flags: { json?: boolean }) => {
      await (await import("../registry/check.js")).runCheck(directory, flags);
    });

  registry
    .command("diff")
    .description("list the changes between two registries, and fail if one could make a valid record invalid")
    .argument("<old-dir>", "the entries that trails were written under")
    .argument("<new-dir>", "the proposed entries")
    .option("--json", "print the changes as JSON")
    .addHelpText("after", "\nExample:\n  audit-record registry diff released/extensions registry/extensions")
    .action(async (oldDirectory: string, newDirectory: string, flags: { json?: boolean }) => {
      await (await import("../registry/diff.js")).runDiff(oldDirectory, newDirectory, flags);
    });
}
