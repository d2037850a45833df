import { ourObjection } from "../causes/example.js";
import { modelOf } from "../derive/model.js";
import { vector } from "../derive/write.js";
import type { Answer } from "../generated/adapter-answer.js";
import { dispatch } from "../implementation.js";
import { ourImplementation } from "../reference.js";
import { isFailure, type VectorResult } from "../report.js";
import { type RunOptions, runVector } from "../run.js";
import type { Subject } from "../subject.js";
import { brokenRule } from "./broken-rule.js";
import { seeded } from "./random.js";
import { simpler } from "./shrink.js";
import { needsRuling, type RecordOp, randomTrial, requestOf, type Trial } from "./trial.js";

interface RandomOptions extends RunOptions {
  count: number;
  seed: string;
  /** Whether to try records whose answer rests on a ruling too. */
  strict?: boolean;
}

type Attempt = (trial: Trial) => Promise<VectorResult>;

// A conforming record breaks no rule, so a wrong answer about one cites the rule for the form or the hash.
const RULES: Record<RecordOp, string> = { canonicalize: "REQ-2.13", hash: "REQ-3.1", verify: "REQ-3.1" };
const SHRINK_ATTEMPTS = 500;
// Each crash costs a restart, and perhaps a time-out.
const CRASH_COST = 10;

/** Compares a subject's answers on generated records with ours, up to the first disagreement, which it shrinks. */
export async function compareAtRandom(subject: Subject, options: RandomOptions): Promise<VectorResult[]> {
  const { count, seed, strict = false } = options;
  const shared = options.extensions.filter(({ type }) => subject.hello.extensions.includes(type));
  // A form or a hash needs no registration, so any extension will do for those.
  const models = (shared.length > 0 ? shared : options.extensions).map(({ entry }) => modelOf(entry));
  const ops = (Object.keys(RULES) as RecordOp[]).filter(
    (op) => subject.hello.ops.includes(op) && (op !== "verify" || shared.length > 0),
  );
  if (ops.length === 0) return [];

  const fair = (trial: Trial): boolean => strict || !needsRuling(trial);
  const results: VectorResult[] = [];
  for (let number = 1; number <= count; number++) {
    const random = seeded(`${seed}/${number}`);
    let trial = randomTrial(random, ops, models);
    while (!fair(trial)) trial = randomTrial(random, ops, models);
    const attempt: Attempt = (each) =>
      compare(subject, each, `random/${seed}/${number}`, { ...options, extensions: shared });
    const result = await attempt(trial);
    if (isFailure(result)) return [...results, await shrink(trial, result, attempt, fair)];
    results.push(result);
    options.onProgress?.(number, count);
  }
  return results;
}

async function compare(subject: Subject, trial: Trial, id: string, options: RunOptions): Promise<VectorResult> {
  const { extensions } = options;
  const request = requestOf(trial);
  const { ok, reason, canonical, hash } = (await dispatch(ourImplementation(extensions), request)) as Answer;
  const expected = { ok, ...(canonical ? { canonical } : {}), ...(hash ? { hash } : {}) };
  const catches = `Disagrees with audit-record, which ${ok ? "accepts this" : `refuses this as ${reason}`}.`;
  const objection = ok ? undefined : await ourObjection(request, extensions);
  const rule = objection ? brokenRule(objection, request, trial.model) : RULES[trial.op];
  return runVector(subject, vector([id, rule, catches], request, expected), options);
}

async function shrink(
  first: Trial,
  failure: VectorResult,
  attempt: Attempt,
  fair: (trial: Trial) => boolean,
): Promise<VectorResult> {
  let smallest = failure;
  let candidates = simpler(first);
  for (let spent = 0; spent < SHRINK_ATTEMPTS; ) {
    const { done, value: trial } = candidates.next();
    if (done) break;
    if (!fair(trial)) continue;
    const result = await attempt(trial);
    spent += result.status === "crashed" ? CRASH_COST : 1;
    if (result.status !== failure.status) continue;
    smallest = result;
    candidates = simpler(trial);
  }
  return smallest;
}
