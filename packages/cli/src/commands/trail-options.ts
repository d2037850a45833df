import { type Command, InvalidArgumentError } from "commander";

/** The flags of every command that reads a trail. */
export interface TrailFlags {
  manifest?: string;
  registry?: string[];
  chain?: string;
  allowSegments?: boolean;
  allowEmpty?: boolean;
  allowPruned?: boolean;
  after?: string;
  anyOrder?: boolean;
  recursive?: boolean;
  threads?: number;
}

/** The flags that decide what `verify` demands. */
export interface VerdictFlags {
  integrityOnly?: boolean;
  strict?: boolean;
  head?: string;
  requireEvent?: string[];
  requireAnchored?: boolean;
  /** In seconds. */
  maxAge?: number;
  /** A directory whose payloads are checked against the records. */
  evidence?: string;
}

export function addTrailOptions(command: Command): Command {
  return command
    .option("--recursive", "read subdirectories too")
    .option("--manifest <file>", "check this manifest and use its hash algorithm", once)
    .option("--registry <dir>", "also accept the extension entries in this directory", collect)
    .option("--chain <name>", "the chain in a PostgreSQL store (default: default)", once)
    .option("--allow-segments", "accept several chains, though nothing ties them together")
    .option("--allow-empty", "accept a trail with no records")
    .option("--allow-pruned", "accept a trail whose oldest records were removed by prune")
    .option("--after <hash>", "the hash that the first record links to, for a part of a trail", once)
    .option("--any-order", "follow the links, not the order of the lines")
    .option("--threads <n>", "how many threads check records (default: one a core, up to 4)", positiveInteger);
}

/** For a flag that may repeat. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For a flag that may not repeat: dropping the first value would skip a check that the user asked for. */
export function once(value: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError("It may be given only once.");
  return value;
}

const SECONDS_IN: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** The seconds in a length of time such as `90m` or `1d12h`. The flag may not repeat. */
export function duration(value: string, earlier: number | undefined): number {
  once(value, earlier?.toString());
  if (!/^(?:\d{1,9}(?:\.\d+)?[smhdw])+$/.test(value)) {
    throw new InvalidArgumentError("Expected a number with its unit, s, m, h, d or w, such as 90m or 2d.");
  }
  const parts = [...value.matchAll(/([\d.]+)(\D)/g)];
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (SECONDS_IN[unit] as number), 0);
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,14}$/.test(value)) throw new InvalidArgumentError("Expected a whole number from 1.");
  return Number(value);
}
