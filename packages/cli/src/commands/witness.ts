import type { Command } from "commander";
import type { Act } from "../exit.js";
import { once } from "./trail-options.js";

const HELP = `
A witness is worth something only if the trail's keeper can reach neither its key nor its state.

Example:
  audit-record witness --listen 127.0.0.1:7380 --signing-key witness.key --logs trails.txt --state ./witness`;

export function addWitnessCommand(program: Command, act: Act): void {
  program
    .command("witness")
    .description("cosign other people's checkpoints, and never two histories of one trail")
    .requiredOption("--listen <host:port>", "serve HTTP here; port 0 picks a free one", once)
    .requiredOption("--signing-key <file>", "the private key from keygen --witness", once)
    .requiredOption("--logs <file>", "the verifier keys of the trails to cosign, one a line", once)
    .requiredOption("--state <dir>", "where the witness remembers what it has cosigned", once)
    .addHelpText("after", HELP)
    .action(act(async (io, flags) => (await import("../witness/serve.js")).serveWitness(io, flags)));
}
