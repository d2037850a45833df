import { type Command, Option } from "commander";
import type { Act } from "../exit.js";
import { addTrailOptions, collect, once } from "./trail-options.js";

export function addCheckpointCommands(program: Command, act: Act): void {
  program
    .command("keygen")
    .description("make the key that signs one trail's checkpoints, and print its verifier key")
    .requiredOption("--name <origin>", "the trail's public name, such as example.org/billing", once)
    .requiredOption("--out <file>", "a new file for the private key", once)
    .option("--witness", "make a witness's key instead, which cosigns; --name is then the witness's")
    .addHelpText(
      "after",
      "\nExample:\n  audit-record keygen --name example.org/billing --out billing.key > billing.pub",
    )
    .action(act(async (io, flags) => (await import("../checkpoint/keygen.js")).keygen(io, flags)));

  const checkpoint = program
    .command("checkpoint")
    .description("sign a trail as it stands, so that a later cut or rewrite is caught")
    .requiredOption("--signing-key <file>", "the private key from keygen", once)
    .addOption(new Option("--first", "this trail has never had a checkpoint").conflicts("previous"))
    .option("--previous <checkpoint>", "the last checkpoint, which the trail must extend", once)
    .option("--state <file>", "read only the records that are new since the run that wrote this file", once)
    .option("--out <file>", "write the checkpoint here instead of printing it; may be the --previous file", once)
    .option(
      "--witness-policy <file>",
      "collect cosignatures from this policy's witnesses, and fail without its quorum",
      once,
    )
    .option(
      "--timestamp <url>",
      "have this RFC 3161 authority stamp --out, and write its answer beside it as .tsr",
      once,
    );
  readsWholeTrail(checkpoint)
    .addHelpText(
      "after",
      "\nExample:\n  audit-record checkpoint ./trail --signing-key billing.key --previous latest --out latest",
    )
    .action(act(async (io, sources, flags) => (await import("../checkpoint/sign.js")).signTrail(io, sources, flags)));

  const prove = program
    .command("prove")
    .description("prove that a checkpoint covers one record, disclosing no other")
    .requiredOption("--event <id>", "the record's event_id", once)
    .requiredOption("--checkpoint <file>", "a checkpoint made after the record", once)
    .option("--key <verifier-key>", "check the checkpoint's signature too", collect)
    .option("--out <file>", "write the proof here instead of printing it", once);
  readsWholeTrail(prove)
    .addHelpText("after", "\nExample:\n  audit-record prove ./trail --event e3 --checkpoint latest > e3.tlog-proof")
    .action(act(async (io, sources, flags) => (await import("../checkpoint/prove.js")).prove(io, sources, flags)));

  program
    .command("verify-proof")
    .description("check a proof without the trail, and print its record")
    .argument("<file>", "a proof from prove, or - for standard input")
    .option("--key <verifier-key>", "the trail's verifier key, name+id+base64; may repeat", collect)
    .option("--witness-policy <file>", "demand this policy's quorum of witnesses; its log lines serve as --key", once)
    .option("--manifest <file>", "the trail's manifest, if its records are not hashed with SHA-256", once)
    .addHelpText("after", '\nExample:\n  audit-record verify-proof e3.tlog-proof --key "$(cat billing.pub)"')
    .action(
      act(async (io, file, flags) => (await import("../checkpoint/verify-proof.js")).checkProof(io, file, flags)),
    );
}

function readsWholeTrail(command: Command): Command {
  addTrailOptions(command).argument(
    "[source...]",
    "the whole trail: files, a directory, - or a postgres:// URL (default: the proxy's store)",
  );
  // The flag is hidden but still parsed, so that its refusal can say why.
  command.options.find(({ long }) => long === "--after")?.hideHelp();
  return command;
}
