import { type Command, InvalidArgumentError, Option } from "commander";
import type { Act } from "../exit.js";
import { collect, once, positiveInteger } from "./trail-options.js";

const HELP = `
An adapter reads one JSON request a line and answers each with one line. With --verifier the command needs no adapter:
{} becomes a JSON Lines file, and exit status 0 means that it was accepted.

Example:
  audit-record conformance -- python3 adapter.py
  audit-record conformance --verifier --extension caller-governance -- ./verify {}`;

export function addConformanceCommand(program: Command, act: Act): void {
  const random = new Option("--random <n>", "instead of the vectors, compare with our answers on n generated records")
    .argParser(positiveInteger)
    .conflicts(["only", "expectedFailures", "saveFailures", "requireComplete"]);
  program
    .command("conformance")
    .description("test an implementation of the contract, in any language")
    .usage("[options] -- COMMAND...")
    .argument("<COMMAND...>", "the adapter or verifier, and its arguments")
    .option("--verifier", "the command judges the file {} by its exit status")
    .option(
      "--extension <type>",
      "an extension that the verifier knows; may repeat (default: the registered ones)",
      collect,
    )
    .option("--strict", "fail on vectors of level ruling too")
    .option("--require-complete", "fail if a vector is skipped, unless its extension is provisional")
    .option("--only <pattern>", "an id, its start, a glob, C-REC-2, REQ-2.7, must or ruling; may repeat", collect)
    .option("--expected-failures <file>", "ids or rules that are known to fail, one a line; a pass fails the run", once)
    .option("--save-failures <file>", "write such a list from this run", once)
    .option("--registry <dir>", "add the vectors of the extension entries in this directory", collect)
    .addOption(random)
    .option("--seed <s>", "what --random generates from (default: a new one, which is printed)", once)
    .option("--verbose", "also print every failed vector in full")
    .option("--json", "print the report as JSON")
    .option("--junit <file>", "also write it as JUnit XML", once)
    .option("--markdown <file>", "also write a summary in Markdown", once)
    .option("--timeout <seconds>", "how long one answer may take", seconds, 10)
    .option("--jobs <n>", "how many verifiers run at once (default: one a core, up to 8)", positiveInteger)
    .passThroughOptions()
    .addHelpText("after", HELP)
    .action(
      act(async (io, command, flags) => (await import("../conformance/run.js")).runConformance(io, command, flags)),
    );
}

function seconds(value: string): number {
  if (Number(value) > 0 && Number(value) <= 86_400) return Number(value);
  throw new InvalidArgumentError("Expected a number of seconds above 0, and up to 86400.");
}
