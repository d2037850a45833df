import { createHash } from "node:crypto";

export interface Random {
  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit: number): number;
  pick<T>(items: readonly T[]): T;
}

/** Numbers that depend on the seed alone, on any machine and in any release of Node.js. */
export function seeded(seed: string): Random {
  let counter = 0;
  const below = (limit: number): number =>
    createHash("sha256").update(`${seed}/${counter++}`).digest().readUInt32BE() % limit;
  return { below, pick: <T>(items: readonly T[]): T => items[below(items.length)] as T };
}
