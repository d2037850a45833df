import { CharBase, type CharSet } from "refa";
import { type CharacterState, type State, UnsupportedPattern } from "./automaton.js";

/** What a matcher can try from one state before it reads another character. */
export interface Moves {
  /** The characters that it tries, each once for every way of getting there. */
  reads: CharacterState[];
  /** Those, and the ways that end without reading. */
  attempts: number;
  /** It matches here, whatever follows. */
  accepts: boolean;
  /** It matches here if the text ends. */
  acceptsAtEnd: boolean;
  /** It can read any character and be back where it was. */
  skipsAnything: boolean;
}

// Steps of the analysis, not time, so that the verdict is the same on every machine.
const BUDGET = 1_500_000;

/** Walks automata over one alphabet, in which a letter stands for all characters that no pattern tells apart. */
export class Explorer {
  readonly letters: number;
  readonly #base: CharBase;
  readonly #lettersOf = new Map<CharSet, number[]>();
  readonly #moves = new Map<State, Moves>();
  readonly #maxAttempts: number;
  #spent = 0;

  /** Counting stops just past `maxAttempts`, which leaves the moves incomplete. */
  constructor(sets: CharSet[], maxAttempts = Number.POSITIVE_INFINITY) {
    this.#base = new CharBase(sets);
    this.letters = this.#base.sets.length;
    this.#maxAttempts = maxAttempts;
  }

  lettersOf({ set }: CharacterState): number[] {
    const letters = this.#lettersOf.get(set) ?? this.#base.split(set);
    this.#lettersOf.set(set, letters);
    this.#spend(letters.length + 1);
    return letters;
  }

  /** The moves from a state, once some text has been read. */
  after(state: State): Moves {
    const moves = this.#moves.get(state) ?? this.#follow(state, false);
    this.#moves.set(state, moves);
    return moves;
  }

  /** The moves from a state at the start of the text. */
  atStart(state: State): Moves {
    return this.#follow(state, true);
  }

  #spend(steps: number): void {
    this.#spent += steps;
    if (this.#spent > BUDGET) throw new UnsupportedPattern("is too intricate to be shown free of backtracking");
  }

  #follow(from: State, atStart: boolean): Moves {
    const moves: Moves = { reads: [], attempts: 0, accepts: false, acceptsAtEnd: false, skipsAnything: false };
    const ways = [{ state: from, atEnd: false, certain: true }];
    for (let way = ways.pop(); way && moves.attempts <= this.#maxAttempts; way = ways.pop()) {
      this.#spend(1);
      const { state, atEnd, certain } = way;
      if (state.kind === "choice") for (const option of state.options) ways.push({ ...way, state: option });
      else if (state.kind === "end") ways.push({ ...way, state: state.next, atEnd: true });
      else if (state.kind === "condition") ways.push({ ...way, state: state.next, certain: false });
      else if (state.kind === "start" && atStart) ways.push({ ...way, state: state.next });
      else {
        moves.attempts++;
        if (state.kind === "character" && !atEnd) {
          moves.reads.push(state);
          moves.skipsAnything ||= certain && state.set.isAll && state.next === from;
        }
        if (state.kind === "accept" && certain) moves[atEnd ? "acceptsAtEnd" : "accepts"] = true;
      }
    }
    return moves;
  }
}
