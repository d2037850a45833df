// A witness's state is a directory with two files:
//
//   state.json   the format, the latest cosigned checkpoint of each trail, and the SHA-256 of those checkpoints
//   lock         held by the running witness; it is empty only until state.json has first been written
//
// A witness that forgets a trail would cosign a second history of it. So state that is damaged, or that is missing
// although the lock file says that there was some, stops the witness from starting.
import { hash } from "node:crypto";
import { type FileHandle, mkdir, open, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { type Checkpoint, parseCheckpointUnverified } from "@audit-record/checkpoint/internal";
import { AuditRecordError } from "@audit-record/core";
import { isObject, messageOf, quote } from "@audit-record/core/internal";
import { loadLock, readIfPresent, syncDirectory, writeAtomically } from "@audit-record/recorder/internal";

const FORMAT = "audit-record-witness/1";
const STATE_FILE = "state.json";
const LOCK_FILE = "lock";

/** The name of a trail in the protocol's URLs. */
export function originHash(origin: string): string {
  return hash("sha256", origin);
}

/** The latest checkpoint that a witness has cosigned for each trail. One process at a time can have it open. */
export class WitnessState {
  readonly #directory: string;
  readonly #lock: FileHandle;
  #latest = new Map<string, Checkpoint>();
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(directory: string, lock: FileHandle) {
    this.#directory = directory;
    this.#lock = lock;
  }

  /** Opens the state, creating it the first time. */
  static async open(directory: string): Promise<WitnessState> {
    let lock: FileHandle | undefined;
    try {
      await mkdir(directory, { recursive: true, mode: 0o700 });
      lock = await open(join(directory, LOCK_FILE), "a+", 0o600);
      if (!loadLock()(lock.fd, { shared: false })) throw new Error("another witness is running on it.");
      const state = new WitnessState(resolve(directory), lock);
      await state.#load();
      return state;
    } catch (cause) {
      await lock?.close();
      throw stateError(directory, cause);
    }
  }

  /** The latest checkpoint of the trail with this {@link originHash}. */
  latest(trail: string): Checkpoint | undefined {
    return this.#latest.get(trail);
  }

  /** Replaces a trail's checkpoint on disk with what `next` makes of it. Updates run one at a time. */
  update(origin: string, next: (latest: Checkpoint | undefined) => Checkpoint): Promise<void> {
    const trail = originHash(origin);
    const updated = this.#queue.then(async () => {
      const latest = new Map(this.#latest).set(trail, next(this.latest(trail)));
      await this.#save(latest).catch((cause: unknown) => {
        throw stateError(this.#directory, cause);
      });
      this.#latest = latest;
    });
    this.#queue = updated.catch(() => {});
    return updated;
  }

  async close(): Promise<void> {
    await this.#queue;
    await this.#lock.close();
  }

  async #load(): Promise<void> {
    const bytes = await readIfPresent(join(this.#directory, STATE_FILE));
    const isNew = (await this.#lock.stat()).size === 0;
    if (bytes !== undefined) this.#latest = parseState(bytes.toString());
    else if (isNew) await this.#save(this.#latest);
    else throw new Error(`${STATE_FILE} is missing, so the witness cannot know what it has cosigned.`);
    if (!isNew) return;
    await this.#lock.appendFile(`${FORMAT}\n`);
    await this.#lock.sync();
    await syncDirectory(dirname(this.#directory));
  }

  async #save(latest: ReadonlyMap<string, Checkpoint>): Promise<void> {
    // Once the lock file has been deleted or replaced, a second witness may be running here.
    const [held, named] = await Promise.all([this.#lock.stat(), stat(join(this.#directory, LOCK_FILE))]);
    if (held.ino !== named.ino) throw new Error("its lock file was replaced. Restart the witness.");
    const checkpoints = Array.from(latest.values(), ({ note }) => note);
    const text = JSON.stringify({ format: FORMAT, checkpoints, sha256: checksum(checkpoints) }, null, 2);
    const path = join(this.#directory, STATE_FILE);
    await writeAtomically(path, `${path}.draft`, Buffer.from(`${text}\n`));
  }
}

function parseState(text: string): Map<string, Checkpoint> {
  const damaged = new Error(`${STATE_FILE} is damaged, so the witness cannot know what it has cosigned.`);
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw damaged;
  }
  if (!isObject(document) || typeof document.format !== "string") throw damaged;
  const { format, checkpoints, sha256 } = document;
  if (format !== FORMAT) {
    throw new Error(`${STATE_FILE} has the format ${quote(format)}, and this release reads only ${FORMAT}.`);
  }
  if (!Array.isArray(checkpoints) || checksum(checkpoints) !== sha256) throw damaged;
  const parsed = checkpoints.map((note) => parseCheckpointUnverified(note));
  return new Map(parsed.map((checkpoint) => [originHash(checkpoint.origin), checkpoint]));
}

function checksum(checkpoints: readonly string[]): string {
  return hash("sha256", checkpoints.join(""));
}

function stateError(directory: string, cause: unknown): AuditRecordError {
  const message = `Cannot use the witness's state in ${directory}: ${messageOf(cause)}`;
  return new AuditRecordError("witness-state-failed", message, { cause });
}
