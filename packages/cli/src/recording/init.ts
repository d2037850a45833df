import { printable } from "@audit-record/core/internal";
import { openAndMend } from "@audit-record/recorder/internal";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print } from "../output.js";
import { warn } from "../say.js";
import { describeLocation, isDatabase, openStore, refuseFlag, type StoreFlags } from "../stores.js";

export interface InitFlags extends StoreFlags {
  grant?: string;
}

/** The `init` command. Run again, it changes no record and no manifest. */
export async function init(io: Invocation, location: string, flags: InitFlags): Promise<number> {
  if (isDatabase(location)) {
    await (await import("@audit-record/postgres")).initPostgresStore(location, flags);
  } else {
    refuseFlag("--grant", flags.grant, "PostgreSQL", location);
    await openAndMend(await openStore(location, flags), ({ message }) => warn(io, message));
  }
  const granted = flags.grant === undefined ? "" : ` The role ${flags.grant} may insert and read.`;
  await print(io, `${printable(`${await describeLocation(location)} is ready.${granted}`)}\n`);
  return EXIT.pass;
}
