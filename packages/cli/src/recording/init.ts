import { printable, quote } from "@audit-record/core/internal";
import { openAndMend, shareWithGroup } from "@audit-record/recorder/internal";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print } from "../output.js";
import { warn } from "../say.js";
import { describeLocation, expandLocation, isDatabase, openStore, refuseFlag, type StoreFlags } from "../stores.js";

export interface InitFlags extends StoreFlags {
  grant?: string;
  grantRead?: string;
  grantChain?: string;
  groupReadable?: boolean;
}

/** The `init` command. Run again, it changes no record and no manifest. */
export async function init(io: Invocation, given: string, flags: InitFlags): Promise<number> {
  const location = expandLocation(given, io.env);
  const place = await describeLocation(location);
  const { grant, grantRead, grantChain, groupReadable, verifierRef } = flags;
  const chain = flags.chain ?? "default";
  if (isDatabase(location)) {
    refuseFlag("--group-readable", groupReadable, "directory", place);
    const { initPostgresStore } = await import("@audit-record/postgres");
    await initPostgresStore(location, { chain, grant, grantRead, grantChain, verifierRef });
  } else {
    refuseFlag("--grant", grant, "PostgreSQL", place);
    refuseFlag("--grant-read", grantRead, "PostgreSQL", place);
    refuseFlag("--grant-chain", grantChain, "PostgreSQL", place);
    await openAndMend(await openStore(location, flags, io.env), ({ message }) => warn(io, message));
    if (groupReadable) await shareWithGroup(location);
  }
  const sentences = [
    `${place} is ready.`,
    grant && `The role ${grant} may insert and read.`,
    grantRead && `The role ${grantRead} may read.`,
    grantChain && `The role ${grantChain} may insert into and read the chain ${quote(chain)}.`,
    groupReadable && "Its group may read it.",
  ];
  await print(io, `${printable(sentences.filter(Boolean).join(" "))}\n`);
  return EXIT.pass;
}
