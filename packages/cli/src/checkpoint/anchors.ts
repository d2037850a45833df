// Reads the files that `verify` holds a trail to: checkpoints, their timestamps, roots and a witness policy.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Anchor } from "@audit-record/chain";
import { checkpointAnchor } from "@audit-record/checkpoint";
import { MAX_TOKEN_BYTES } from "@audit-record/checkpoint/internal";
import { readText, unreadable } from "@audit-record/trail/internal";
import { checkOneStdin, type Invocation } from "../io.js";
import { statIfAny } from "../output-file.js";
import { readWitnessPolicy } from "../witness/policy-file.js";
import { readBounded, readCheckpoint } from "./read-file.js";

/** The options by which `verify` takes checkpoints. */
export interface AnchorFlags {
  checkpoint?: string[];
  checkpoints?: string;
  key?: string[];
  witnessPolicy?: string;
  timestampRoot?: string[];
}

const SUFFIX = ".checkpoint";

/** Holds a trail to the checkpoints that were given. */
export async function readAnchors(io: Invocation, sources: string[], flags: AnchorFlags): Promise<Anchor[]> {
  if (flags.checkpoint === undefined) throw needsCheckpoint(flags, "--checkpoint");
  checkOneStdin([...sources, ...flags.checkpoint, flags.witnessPolicy]);
  const anchorOf = await readTrust(io, flags, "--checkpoint");
  return [await anchorOf(flags.checkpoint)];
}

/** The anchor of each trail of a fleet, by the trail's name, and the files that were read for them. */
export async function readFleetAnchors(
  io: Invocation,
  sources: string[],
  flags: AnchorFlags,
): Promise<{ anchorsByTrail: Map<string, Anchor[]>; files: string[] }> {
  const directory = flags.checkpoints;
  if (directory === undefined) throw needsCheckpoint(flags, "--checkpoints");
  checkOneStdin([...sources, flags.witnessPolicy]);
  const anchorOf = await readTrust(io, flags, "--checkpoints");
  const names = await readdir(directory).catch((error: unknown) => Promise.reject(unreadable(directory, error)));
  const anchorsByTrail = new Map<string, Anchor[]>();
  const files = [directory];
  // macOS puts a file named ._NAME beside each one that it copies to another kind of disk.
  for (const name of names.filter((each) => each.endsWith(SUFFIX) && !each.startsWith("._")).sort()) {
    const file = join(directory, name);
    anchorsByTrail.set(name.slice(0, -SUFFIX.length), [await anchorOf([file])]);
    files.push(file, `${file}.tsr`);
  }
  return { anchorsByTrail, files };
}

/** Reads whom to trust, and gives a function that makes an anchor of checkpoint files. */
async function readTrust(
  io: Invocation,
  flags: AnchorFlags,
  flag: string,
): Promise<(files: string[]) => Promise<Anchor>> {
  const witnessPolicy =
    flags.witnessPolicy === undefined ? undefined : await readWitnessPolicy(io, flags.witnessPolicy);
  if (flags.key === undefined && !witnessPolicy?.logs.length) {
    const alternative = witnessPolicy === undefined ? "" : ", or a log line in the policy";
    throw new Error(
      `${flag} needs --key, the verifier key that keygen printed${alternative}: anyone can write a note.`,
    );
  }
  const trust = { verifierKey: flags.key, witnessPolicy };
  const timestampRoots = flags.timestampRoot && (await Promise.all(flags.timestampRoot.map((file) => readText(file))));
  return async (files) => {
    const notes = [];
    for (const file of files) notes.push(await readCheckpoint(io, file));
    if (timestampRoots === undefined) return checkpointAnchor(notes, trust);
    const stamped = [];
    for (const note of notes) stamped.push({ ...note, token: await readToken(io, note.file) });
    const { timestampAnchor } = await import("@audit-record/witness/timestamp");
    return timestampAnchor(stamped, { ...trust, timestampRoots });
  };
}

async function readToken(io: Invocation, checkpoint: string): Promise<Uint8Array | undefined> {
  if (checkpoint === "-") throw new Error("--timestamp-root needs the checkpoint in a file, with its .tsr beside it.");
  const file = `${checkpoint}.tsr`;
  return (await statIfAny(file)) && readBounded(io, file, MAX_TOKEN_BYTES);
}

function needsCheckpoint({ key, witnessPolicy }: AnchorFlags, flag: string): Error {
  const given = key !== undefined ? "--key" : witnessPolicy !== undefined ? "--witness-policy" : "--timestamp-root";
  return new Error(`${given} needs ${flag}: without one, there is no signature to check.`);
}
