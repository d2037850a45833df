import type { Command } from "commander";
import type { Act } from "../exit.js";
import { collect, once } from "./trail-options.js";

export function addAttestCommands(program: Command, act: Act): void {
  const attest = program
    .command("attest")
    .description("make and check a server's attestation (ATSA 1.0)")
    .addHelpText(
      "after",
      "\nExample:\n  audit-record attest check files.attestation.json --trust-root roots.json --required-clearance internal",
    );

  attest
    .command("check")
    .description("judge an attestation as the gate would")
    .argument("<document>", "the attestation's file, or - for standard input")
    .requiredOption("--trust-root <file>", "the signers to trust", once)
    .requiredOption("--required-clearance <level>", "the lowest level to admit", once)
    .option("--origin <url>", "the server's URL, for a document that is bound to origins", once)
    .option("--now <time>", "judge the expiry of keys at this time instead of the present", once)
    .option("--json", "print the verdict as JSON")
    .addHelpText(
      "after",
      "\nExample:\n  audit-record attest check files.attestation.json --trust-root roots.json --required-clearance internal",
    )
    .action(act(async (io, file, flags) => (await import("../attest/check.js")).checkDocument(io, file, flags)));

  attest
    .command("keygen")
    .description("make a signing key, and print its entry for a trust root")
    .requiredOption("--key-id <id>", "the key's name in documents and trust roots", once)
    .requiredOption("--out <file>", "a new file for the private key", once)
    .option("--clearance <level>", "a level that the key may grant; may repeat", collect)
    .addHelpText(
      "after",
      "\nExample:\n  audit-record attest keygen --key-id release-1 --clearance internal --out release-1.pem",
    )
    .action(act(async (io, flags) => (await import("../attest/publish.js")).makeKey(io, flags)));

  attest
    .command("sign")
    .description("sign the draft of an attestation")
    .argument("<draft>", "a JSON file with id, publisher, version and clearance")
    .requiredOption("--signing-key <file>", "the private key from attest keygen", once)
    .option("--key-id <id>", "the key's name in trust roots (default: the draft's signerKeyId)", once)
    .option("--out <file>", "write the document here instead of printing it", once)
    .addHelpText(
      "after",
      "\nExample:\n  audit-record attest sign draft.json --signing-key release-1.pem --key-id release-1 --out files.attestation.json",
    )
    .action(act(async (io, file, flags) => (await import("../attest/publish.js")).signDraft(io, file, flags)));
}
