/** The outcomes in the order they are drawn, each with its meaning. `other` stands for any invalid value. */
export const OUTCOMES = {
  allowed: "went ahead",
  deferred: "held for a later decision",
  denied: "refused",
  error: "the check itself failed",
  other: "not a valid outcome",
} as const;

export type OutcomeName = keyof typeof OUTCOMES;
export type OutcomeCounts = Record<OutcomeName, number>;

export const OUTCOME_NAMES = Object.keys(OUTCOMES) as OutcomeName[];

export function outcomeName(value: unknown): OutcomeName {
  return OUTCOME_NAMES.includes(value as OutcomeName) ? (value as OutcomeName) : "other";
}

export function noOutcomes(): OutcomeCounts {
  return { allowed: 0, deferred: 0, denied: 0, error: 0, other: 0 };
}

export function totalOf({ allowed, deferred, denied, error, other }: OutcomeCounts): number {
  return allowed + deferred + denied + error + other;
}
