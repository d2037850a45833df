import { type Stats, statSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../pins/change.js";
import type { Subject } from "../pins/definition.js";
import {
  type Judgement,
  judgeInstructions,
  judgeTools,
  type PinMode,
  type Pins,
  type PinVerdict,
} from "../pins/judge.js";
import { checkOwner, exclusively, exists, onState, POLL_MS } from "./directory.js";
import {
  type ChangeDecision,
  keepEvidence,
  PIN_FILE,
  type PinFile,
  readPinFile,
  serverDirectory,
  writePinFile,
} from "./pin-file.js";
import { type Intake, takeIn } from "./take-in.js";

/** One server's pins, as a running proxy uses them. Each method throws `gate-state-failed` if the state is unusable. */
export class ServerPins {
  readonly #state: string;
  readonly #server: string;
  readonly #mode: PinMode;
  readonly #directory: string;
  readonly #path: string;
  #cached: { stats: Stats; file: PinFile } | undefined;

  constructor(state: string, server: string, mode: PinMode) {
    this.#state = state;
    this.#server = server;
    this.#mode = mode;
    this.#directory = serverDirectory(state, server);
    this.#path = join(this.#directory, PIN_FILE);
  }

  /**
   * Judges a list of tools, or a page of one, and keeps what is new in it. Of all the proxies that meet a change, one
   * gets it in `found`.
   */
  observeTools(
    tools: readonly unknown[],
    { complete }: { complete: boolean },
  ): { verdicts: Map<string, PinVerdict>; found: Change[] } {
    const { verdicts, found } = this.#observe((pins) => judgeTools(pins, this.#mode, tools), complete);
    return { verdicts, found };
  }

  /** Does the same for the server's instructions. Pass undefined if it gave none. */
  observeInstructions(instructions: unknown): { verdict: PinVerdict; found: Change[] } {
    const judge = (pins: Pins): Map<null, Judgement> =>
      new Map([[null, judgeInstructions(pins, this.#mode, instructions)]]);
    const { verdicts, found } = this.#observe(judge, false);
    return { verdict: verdicts.get(null) as PinVerdict, found };
  }

  /** A number that changes when earlier verdicts may no longer hold. It costs one `stat`. */
  revision(): number {
    return onState(this.#state, () => this.#current().revision);
  }

  /**
   * Passes on each decision that no proxy has recorded yet. A decision is struck off only after `record` has returned,
   * so a kill at that moment repeats its record and never loses it. `record` must not use the state.
   */
  takeDecisions(record: (decision: ChangeDecision) => void): void {
    if (onState(this.#state, () => this.#current().unrecorded.length === 0)) return;
    exclusively(this.#state, () => {
      const file = this.#read();
      // This write changes nothing. If the disk is full it fails before a record is made, which each retry would repeat.
      writePinFile(this.#directory, file);
      for (const [index, decision] of file.unrecorded.entries()) {
        record(decision);
        writePinFile(this.#directory, { ...file, unrecorded: file.unrecorded.slice(index + 1) });
      }
    });
  }

  /** Calls the listener soon after the revision changes, until the returned function is called. */
  watch(listener: () => void): () => void {
    const look = (): number | undefined => {
      try {
        return this.revision();
      } catch {
        // The next call meets the same error, and is refused for it.
        return undefined;
      }
    };
    let last = look();
    const timer = setInterval(() => {
      const previous = last;
      last = look();
      if (last !== undefined && last !== previous) listener();
    }, POLL_MS).unref();
    return () => clearInterval(timer);
  }

  #observe<Key extends Subject>(judge: (pins: Pins) => Map<Key, Judgement>, isWholeList: boolean): Intake<Key> {
    const intakeFor = (file: PinFile): Intake<Key> => {
      const definitions = new Map(file.pins.map(({ tool, definition }) => [tool, definition]));
      return takeIn(file, judge({ server: file.server, definitions, isSettled: file.isSettled }), isWholeList);
    };
    const usual = onState(this.#state, () => intakeFor(this.#current()));
    if (usual.updated === undefined) return usual;

    // Another proxy may have got there first, so the definitions are judged again under the lock.
    return exclusively(this.#state, () => {
      const file = this.#read();
      const intake = intakeFor(file);
      // The evidence goes first, since a failure after the change is kept would leave the finding unrecorded.
      if (intake.found.length > 0 && !exists(this.#directory)) writePinFile(this.#directory, file);
      keepEvidence(this.#directory, intake.found);
      if (intake.updated) writePinFile(this.#directory, intake.updated);
      this.#read();
      return intake;
    });
  }

  #current(): PinFile {
    const cached = this.#cached;
    if (cached === undefined) return this.#read();
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    const { ino, size, ctimeMs } = cached.stats;
    return stats?.ino === ino && stats.size === size && stats.ctimeMs === ctimeMs ? cached.file : this.#read();
  }

  #read(): PinFile {
    checkOwner(this.#state);
    // If the file is replaced between these two steps, the stats are the older, and the next look reads it again.
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    const file = readPinFile(this.#directory);
    if (file === undefined && this.#cached) {
      throw new Error(`${this.#path} was removed while the proxy ran. Restart the proxy to pin the server afresh.`);
    }
    if (file && stats) this.#cached = { stats, file };
    return file ?? { server: this.#server, revision: 0, isSettled: false, pins: [], changes: [], unrecorded: [] };
  }
}
