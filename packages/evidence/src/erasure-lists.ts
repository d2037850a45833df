// The lists of what each erasure destroyed. A list proves nothing until a record in the trail commits to it.
import { randomBytes } from "node:crypto";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import {
  DIGEST,
  digestIn,
  listIfPresent,
  PARTS,
  PRIVATE_DIRECTORY,
  readIfPresent,
  sha256,
  toCommitment,
  writeDurably,
} from "./layout.js";

const MAX_LIST_BYTES = 500 * 1024 * 1024;

/** Writes a list of payloads' digests, and returns its own. It is sorted, so a repeated erasure writes the same one. */
export function writeList(directory: string, digests: readonly string[]): string {
  const text = [...digests]
    .sort()
    .map((digest) => `${toCommitment(digest)}\n`)
    .join("");
  const digest = sha256(text);
  const path = join(directory, PARTS.erasures, digest);
  const draft = `${path}.${randomBytes(8).toString("hex")}`;
  mkdirSync(join(directory, PARTS.erasures), { recursive: true, mode: PRIVATE_DIRECTORY });
  writeDurably(draft, text, "wx");
  renameSync(draft, path);
  return digest;
}

/** Finds the lists that name a payload. A list that does not match its own digest is ignored. */
export class ErasureLists {
  readonly #path: string;
  readonly #read = new Set<string>();
  readonly #sound = new Set<string>();
  readonly #byPayload = new Map<string, string[]>();

  constructor(directory: string) {
    this.#path = join(directory, PARTS.erasures);
  }

  /** Reads the lists that are new since the last call. */
  refresh(): this {
    for (const list of listIfPresent(this.#path)) {
      if (!DIGEST.test(list) || this.#read.has(list)) continue;
      this.#read.add(list);
      const bytes = readIfPresent(join(this.#path, list), MAX_LIST_BYTES);
      if (bytes === undefined || sha256(bytes) !== list) continue;
      this.#sound.add(list);
      for (const digest of bytes.toString("latin1").split("\n").map(digestIn)) {
        if (digest !== undefined) this.#byPayload.set(digest, [...this.naming(digest), list]);
      }
    }
    return this;
  }

  has(list: string): boolean {
    return this.#sound.has(list);
  }

  /** The digests of the lists that name this payload. */
  naming(digest: string): readonly string[] {
    return this.#byPayload.get(digest) ?? [];
  }
}
