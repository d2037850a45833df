import { buildAutomaton, type CharacterState, UnsupportedPattern } from "./automaton.js";
import { Explorer, type Moves } from "./moves.js";

/** Where a search stands after some text: the moves that are open to it, or that it has matched already. */
type Position = Moves[] | "matched";

/** Whether `wider` is proven to match every string that `narrower` matches. False also where that is not known. */
export function matchesAllOf(wider: string, narrower: string): boolean {
  if (wider === narrower) return true;
  try {
    return includes(wider, narrower);
  } catch (error) {
    if (error instanceof UnsupportedPattern) return false;
    throw error;
  }
}

/** Runs both searches side by side over all texts, looking for one that only `narrower` matches. */
function includes(wider: string, narrower: string): boolean {
  const [wide, narrow] = [buildAutomaton(wider), buildAutomaton(narrower, { skipConditions: true })];
  if (!wide.exact) return false;
  const explorer = new Explorer([...wide.sets, ...narrow.sets]);
  const seen = new Set<string>();
  const pending: [Position, Position][] = [
    [settle([explorer.atStart(wide.search)]), settle([explorer.atStart(narrow.search)])],
  ];
  for (const [inWide, inNarrow] of pending) {
    if (inWide === "matched") continue;
    if (matchesAtEnd(inNarrow) && !matchesAtEnd(inWide)) return false;
    for (let letter = 0; letter < explorer.letters; letter++) {
      const [nextWide, nextNarrow] = [read(inWide, letter, explorer), read(inNarrow, letter, explorer)];
      const key = `${nextWide.key} ${nextNarrow.key}`;
      if (!seen.has(key)) pending.push([nextWide.position, nextNarrow.position]);
      seen.add(key);
    }
  }
  return true;
}

function read(position: Position, letter: number, explorer: Explorer): { key: string; position: Position } {
  if (position === "matched") return { key: position, position };
  const reads = position.flatMap((moves) => moves.reads);
  const states: CharacterState[] = [...new Set(reads.filter((state) => explorer.lettersOf(state).includes(letter)))];
  const key = states
    .map(({ id }) => id)
    .sort()
    .join();
  return { key, position: settle(states.map(({ next }) => explorer.after(next))) };
}

function settle(moves: Moves[]): Position {
  return moves.some(({ accepts }) => accepts) ? "matched" : moves;
}

function matchesAtEnd(position: Position): boolean {
  return position === "matched" || position.some(({ acceptsAtEnd }) => acceptsAtEnd);
}
