// What the `audit-record` executable runs. It binds `main` to the process.
import { reportFailure } from "./exit.js";
import { invocationOf } from "./io.js";
import { main } from "./main.js";

const argv = process.argv.slice(2);

// Node.js would exit with status 1, which here is a verdict.
process.on("uncaughtException", (error) => process.exit(reportFailure(invocationOf(argv, {}), error)));

process.exitCode = await main(argv);
