import { type AST, RegExpParser } from "@eslint-community/regexpp";
import type { CharSet } from "refa";
import { ANY, charactersOf } from "./characters.js";

/** A point in a pattern. Unlike a minimal automaton, these keep every separate way of matching the same text. */
export type State =
  | { kind: "character"; id: number; set: CharSet; next: State }
  | { kind: "choice"; options: State[] }
  | { kind: "start" | "end" | "condition"; next: State }
  | { kind: "accept" | "dead" };

export type CharacterState = Extract<State, { kind: "character" }>;

export interface Automaton {
  /** Where a search begins: it tries the pattern here, or skips a character. */
  search: State;
  sets: CharSet[];
  /** False if a lookaround or a word boundary is taken to pass, so that the automaton accepts too much. */
  exact: boolean;
}

/** A pattern that the analysis cannot take. Its message reads on from "The pattern". */
export class UnsupportedPattern extends Error {}

const MAX_STATES = 50_000;

/**
 * Builds the automaton of a pattern that is valid in Unicode mode. With `skipConditions`, it leaves out lookarounds and
 * word boundaries, and so matches at least what the pattern does.
 */
export function buildAutomaton(pattern: string, { skipConditions = false } = {}): Automaton {
  const builder = new Builder(skipConditions);
  const first = builder.alternatives(parse(pattern).alternatives, { kind: "accept" });
  const search: State = { kind: "choice", options: [first] };
  search.options.push(builder.character(ANY, search));
  return { search, sets: [ANY, ...builder.sets.values()], exact: builder.exact };
}

/** Each method gives the state that matches its node and then goes on to `next`. */
class Builder {
  readonly sets = new Map<AST.Node, CharSet>();
  exact = true;
  readonly #skipConditions: boolean;
  #size = 0;

  constructor(skipConditions: boolean) {
    this.#skipConditions = skipConditions;
  }

  alternatives(alternatives: AST.Alternative[], next: State): State {
    this.#grow();
    const options = alternatives.map(({ elements }) =>
      elements.reduceRight((rest: State, element) => this.#element(element, rest), next),
    );
    return { kind: "choice", options };
  }

  character(set: CharSet, next: State): State {
    return { kind: "character", id: this.#grow(), set, next };
  }

  #element(element: AST.Element, next: State): State {
    switch (element.type) {
      case "Backreference":
        throw new UnsupportedPattern("has a backreference, whose cost has no bound");
      case "Group":
      case "CapturingGroup":
        return this.alternatives(element.alternatives, next);
      case "Quantifier":
        return this.#repeat(element, next);
      case "Assertion":
        return this.#assertion(element, next);
      default: {
        const set = this.sets.get(element) ?? charactersOf(element);
        this.sets.set(element, set);
        return this.character(set, next);
      }
    }
  }

  #repeat({ element, min, max, raw }: AST.Quantifier, next: State): State {
    let state = next;
    if (max === Number.POSITIVE_INFINITY) {
      if (canBeEmpty(element))
        throw new UnsupportedPattern(`can backtrack without bound: ${raw} repeats an empty match`);
      const loop: State = { kind: "choice", options: [next] };
      loop.options.push(this.#element(element, loop));
      state = loop;
    } else {
      for (let count = min; count < max; count++)
        state = { kind: "choice", options: [this.#element(element, state), next] };
    }
    for (let count = 0; count < min; count++) state = this.#element(element, state);
    return state;
  }

  #assertion(assertion: AST.Assertion, next: State): State {
    this.#grow();
    if (assertion.kind === "start" || assertion.kind === "end") return { kind: assertion.kind, next };
    this.exact = false;
    if (this.#skipConditions) return next;
    const rest: State = { kind: "condition", next };
    // A lookahead costs what its body costs, and the match then goes on from where it was.
    if (assertion.kind === "lookahead") {
      return { kind: "choice", options: [this.alternatives(assertion.alternatives, { kind: "dead" }), rest] };
    }
    if (assertion.kind === "lookbehind" && !assertion.alternatives.every(({ elements }) => elements.every(isPlain))) {
      throw new UnsupportedPattern("has a lookbehind that holds more than plain characters");
    }
    return rest;
  }

  #grow(): number {
    if (this.#size === MAX_STATES) throw new UnsupportedPattern("has counted repeats that are too large to check");
    return this.#size++;
  }
}

// ES2022 is what every supported Node.js runs, so a pattern that passes here means the same on all of them.
function parse(pattern: string): AST.Pattern {
  try {
    return new RegExpParser({ ecmaVersion: 2022 }).parsePattern(pattern, 0, pattern.length, { unicode: true });
  } catch {
    throw new UnsupportedPattern("uses syntax that is newer than ES2022");
  }
}

function isPlain(element: AST.Element): boolean {
  return element.type.startsWith("Character");
}

function canBeEmpty(element: AST.Element): boolean {
  if (element.type === "Quantifier") return element.min === 0 || canBeEmpty(element.element);
  if (element.type !== "Group" && element.type !== "CapturingGroup") return !isPlain(element);
  return element.alternatives.some(({ elements }) => elements.every(canBeEmpty));
}
