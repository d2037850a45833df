import { messageOf } from "@audit-record/core/internal";
import { type Automaton, buildAutomaton, type CharacterState, UnsupportedPattern } from "./automaton.js";
import { Explorer, type Moves } from "./moves.js";

/** The most attempts that a pattern may cost at one character of a value. Matching is then linear in its length. */
const MAX_ATTEMPTS = 1000;

/** For each state, in how many ways a matcher can have read some text with that state reading the last character. */
type Ways = Map<CharacterState, number>;

/**
 * Why a pattern is unfit for an entry, or undefined if it is fit. The answer reads on from "The pattern".
 * A longer value than `maxLength` never reaches the pattern, so a short field may have a costlier one.
 */
export function patternFault(pattern: string, maxLength = Number.POSITIVE_INFINITY): string | undefined {
  try {
    new RegExp(pattern, "u");
  } catch (error) {
    return `is not a regular expression in Unicode mode (${messageOf(error).split(": ").at(-1)})`;
  }
  try {
    if (isBounded(buildAutomaton(pattern), maxLength)) return undefined;
    return `can backtrack without bound: some values cost it over ${MAX_ATTEMPTS} attempts at one character`;
  } catch (error) {
    if (error instanceof UnsupportedPattern) return error.message;
    throw error;
  }
}

/**
 * A backtracking matcher tries every way of reading each prefix of its input, so their number bounds its work. This
 * counts them for all texts at once, a character at a time, keeping the highest counts seen for each set of states.
 * Either the counts settle, which is the proof, or they grow past the limit.
 */
function isBounded({ search, sets }: Automaton, maxLength: number): boolean {
  const explorer = new Explorer(sets, MAX_ATTEMPTS);
  const highest = new Map<string, Ways>();
  let pending: [Moves, number][][] = [[[explorer.atStart(search), 1]]];
  for (let length = 0; pending.length > 0 && length <= maxLength; length++) {
    const raised = new Set<Ways>();
    for (const position of pending) {
      if (position.reduce((sum, [moves, count]) => sum + moves.attempts * count, 0) > MAX_ATTEMPTS) return false;
      for (const ways of readOne(position, explorer)) {
        const key = [...ways.keys()]
          .map(({ id }) => id)
          .sort()
          .join();
        const known = highest.get(key) ?? new Map();
        highest.set(key, known);
        if (raise(known, ways)) raised.add(known);
      }
    }
    pending = [...raised].map((ways) => [...ways].map(([state, count]) => [explorer.after(state.next), count]));
  }
  return true;
}

/** The ways after one more character, for each letter that can be read. */
function readOne(position: [Moves, number][], explorer: Explorer): Iterable<Ways> {
  const byLetter = new Map<number, Ways>();
  for (const [{ reads }, count] of position) {
    for (const state of reads) {
      // A matcher never backs out of a state from which it must match, so it never gets there in a second way.
      const { accepts, acceptsAtEnd, skipsAnything } = explorer.after(state.next);
      const once = accepts || (acceptsAtEnd && skipsAnything);
      for (const letter of explorer.lettersOf(state)) {
        const ways: Ways = byLetter.get(letter) ?? new Map();
        byLetter.set(letter, ways.set(state, once ? 1 : (ways.get(state) ?? 0) + count));
      }
    }
  }
  return byLetter.values();
}

function raise(known: Ways, ways: Ways): boolean {
  const higher = [...ways].filter(([state, count]) => count > (known.get(state) ?? 0));
  for (const [state, count] of higher) known.set(state, count);
  return higher.length > 0;
}
