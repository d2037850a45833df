import { printable } from "@audit-record/core/internal";
import { directoryStore } from "@audit-record/recorder";
import { openAndMend } from "@audit-record/recorder/internal";
import { print } from "../output.js";
import { describeLocation, isDatabase, refuseFlag } from "../stores.js";
import { warn } from "./warn.js";

export interface InitFlags {
  chain?: string;
  grant?: string;
  verifierRef?: string;
}

/** The `init` command. Run again, it changes no record and no manifest. */
export async function init(location: string, flags: InitFlags): Promise<void> {
  if (isDatabase(location)) {
    await (await import("@audit-record/postgres")).initPostgresStore(location, flags);
  } else {
    refuseFlag("--chain", flags.chain, "PostgreSQL", location);
    refuseFlag("--grant", flags.grant, "PostgreSQL", location);
    await openAndMend(directoryStore(location, { verifierRef: flags.verifierRef }), ({ message }) => warn(message));
  }
  const granted = flags.grant === undefined ? "" : ` The role ${flags.grant} may insert and read.`;
  await print(`${printable(`${await describeLocation(location)} is ready.${granted}`)}\n`);
}
