import { readFile } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { AuditRecordError } from "@audit-record/core";
import { createLocalJWKSet, type JSONWebKeySet } from "jose";

/** How long after a load begins a call may still wait for it. */
const MAX_WAIT_MS = 2000;
const FETCH_TIMEOUT_MS = 10_000;
/** How long the source is left alone after a load has failed. */
const REST_AFTER_FAILURE_MS = 5000;
/** How long the last good keys serve while their source keeps failing. */
const MAX_STALE_MS = 24 * 60 * 60 * 1000;
const MAX_BYTES = 1024 * 1024;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** Finds the public key for a token. A key set gives a new function only when its keys have changed. */
export type Keys = ReturnType<typeof createLocalJWKSet>;

interface Source {
  /** Names the source in a message. */
  name: string;
  /** How long its keys are used before it is read again. */
  maxAgeMs: number;
  /** The least time between two loads, so that made-up tokens cannot flood a provider. */
  spacingMs: number;
  read(): Promise<Uint8Array>;
}

/**
 * The keys of a JWKS file or URL, as they rotate. jose's own remote set is not used, because it makes every call wait
 * for a provider that is down, and drops the keys that it has.
 */
export class KeySet {
  readonly #source: Source;
  readonly #onFailure: (text: string) => void;
  #keys: Keys | undefined;
  #text: string | undefined;
  #loadedAt = Number.NEGATIVE_INFINITY;
  #triedAt = Number.NEGATIVE_INFINITY;
  #isFailing = false;
  /** Resolves when the load under way has ended or has been waited for long enough. */
  #loading: Promise<unknown> | undefined;

  /**
   * Reads a file at once. A URL is fetched in the background, since a provider may start later than the proxy.
   *
   * @throws `invalid-option` for a file with no usable key, or a URL that cannot be trusted.
   */
  static async open(location: string, onFailure: (text: string) => void): Promise<KeySet> {
    const isUrl = location.includes("://");
    const set = new KeySet(isUrl ? urlSource(location) : fileSource(location), onFailure);
    if (isUrl) void set.reload();
    else {
      await set.#load().catch((error) => {
        throw new AuditRecordError("invalid-option", set.#describeFailure(error));
      });
    }
    return set;
  }

  private constructor(source: Source, onFailure: (text: string) => void) {
    this.#source = source;
    this.#onFailure = onFailure;
  }

  /** The keys to verify with, if there are any. */
  get current(): Keys | undefined {
    return Date.now() - this.#loadedAt < MAX_STALE_MS ? this.#keys : undefined;
  }

  /** Reloads keys that have grown old. Returns a promise if the caller should wait before it uses them. */
  refresh(): Promise<unknown> | undefined {
    // The distance counts in both directions, so that a clock that is set back does not keep old keys alive.
    if (Math.abs(Date.now() - this.#loadedAt) < this.#source.maxAgeMs) return undefined;
    const loading = this.reload();
    return this.#isFailing ? undefined : loading;
  }

  /** Loads the keys again, unless the source has only just failed. Callers share one load, and it never rejects. */
  reload(): Promise<unknown> | undefined {
    if (this.#loading) return this.#loading;
    const sinceLast = Math.abs(Date.now() - this.#triedAt);
    if (this.#isFailing && sinceLast < REST_AFTER_FAILURE_MS) return undefined;
    const loaded = this.#loadAfter(this.#source.spacingMs - sinceLast);
    this.#loading = Promise.race([loaded, delay(MAX_WAIT_MS, undefined, { ref: false })]);
    return this.#loading;
  }

  async #loadAfter(pauseMs: number): Promise<void> {
    try {
      if (pauseMs > 0) await delay(pauseMs);
      await this.#load();
      this.#isFailing = false;
    } catch (error) {
      this.#isFailing = true;
      const effect = this.current ? "The keys read earlier are still used." : "No token can be verified meanwhile.";
      this.#onFailure(`${this.#describeFailure(error)} ${effect}`);
    }
    this.#triedAt = Date.now();
    this.#loading = undefined;
  }

  async #load(): Promise<void> {
    const text = new TextDecoder().decode(await this.#source.read());
    if (text !== this.#text) {
      const set = parseKeySet(text);
      // An empty set is how a provider withdraws every key. Only as the first set is it a mistake.
      if (this.#text === undefined && set.keys.every((key) => key.kty === "oct")) {
        throw new Error("it holds no public key");
      }
      this.#keys = createLocalJWKSet(set);
      this.#text = text;
    }
    this.#loadedAt = Date.now();
  }

  #describeFailure(error: unknown): string {
    const { name, message, code, cause } = error as NodeJS.ErrnoException & { cause?: NodeJS.ErrnoException };
    let reason = cause?.code ?? cause?.message ?? code ?? message;
    if (name === "TimeoutError") reason = "it did not answer in time";
    if (code === "ENOENT") reason = "there is no such file";
    return `Cannot read the key set ${this.#source.name}: ${reason}.`;
  }
}

function fileSource(path: string): Source {
  return { name: path, maxAgeMs: 1000, spacingMs: 0, read: () => readFile(path) };
}

function urlSource(location: string): Source {
  const url = URL.canParse(location) ? new URL(location) : undefined;
  // Whoever could alter the keys on their way here could have a call recorded under any name.
  const isTrusted = url?.protocol === "https:" || (url?.protocol === "http:" && LOOPBACK.test(url.hostname));
  if (!url || !isTrusted || url.username || url.password) {
    throw new AuditRecordError(
      "invalid-option",
      "A key set's URL must be https, or http on this machine, with no user name or password.",
    );
  }
  return { name: url.origin + url.pathname, maxAgeMs: 5 * 60 * 1000, spacingMs: 1000, read: () => download(url) };
}

async function download(url: URL): Promise<Uint8Array> {
  const response = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
  if (response.status !== 200) {
    await response.body?.cancel();
    throw new Error(`it answered HTTP ${response.status}`);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error("it is larger than 1 MiB");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function parseKeySet(text: string): JSONWebKeySet {
  let set: JSONWebKeySet | null = null;
  try {
    set = JSON.parse(text);
  } catch {
    // The parser's message would quote the text, which may be a private key.
  }
  if (!set || !Array.isArray(set.keys) || !set.keys.every((key) => typeof key?.kty === "string")) {
    throw new Error('it is not a JSON Web Key Set, which is UTF-8 text of the form {"keys":[…]}');
  }
  if (set.keys.some((key) => "d" in key)) throw new Error("it holds a private key, and only public keys belong there");
  return set;
}
