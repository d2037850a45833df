import { Command, CommanderError } from "commander";
import { addCheckpointCommands } from "./commands/checkpoint.js";
import { addConformanceCommand } from "./commands/conformance.js";
import { addProxyCommand } from "./commands/proxy.js";
import { addReadingCommands } from "./commands/reading.js";
import { addRecordingCommands } from "./commands/recording.js";
import { addRegistryCommands } from "./commands/registry.js";
import { addVerifyCommands } from "./commands/verify.js";
import { EXIT, reportFailure } from "./exit.js";
import { hidePasswords } from "./hide-passwords.js";

declare const PACKAGE_VERSION: string;

const program = new Command("audit-record")
  .description("Verify, record and prove tamper-evident audit trails (MCP SEP-3004).")
  .version(PACKAGE_VERSION)
  .enablePositionalOptions()
  .showHelpAfterError("Add --help for the options and an example.")
  .configureOutput({ outputError: (text, write) => write(hidePasswords(text)) })
  .exitOverride()
  .addHelpText("after", "\nExit status: 0 pass, 1 the thing checked fails, 2 could not check.")
  .addHelpText("after", "\nExample:\n  audit-record verify trail.jsonl");

addVerifyCommands(program);
addReadingCommands(program);
addRecordingCommands(program);
addProxyCommand(program);
addCheckpointCommands(program);
addConformanceCommand(program);
addRegistryCommands(program);

// A diagnostic that nobody reads must neither stop the work nor change the verdict.
process.stderr.on("error", () => {});

// Node.js would exit 1, which here is a verdict.
process.on("uncaughtException", (error) => {
  reportFailure(error);
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.pass : EXIT.cannotCheck;
  else reportFailure(error);
}
