import { messageOf } from "@audit-record/core/internal";
import type { Answer } from "./generated/adapter-answer.js";
import type { Hello } from "./generated/adapter-hello.js";
import { validateAnswer } from "./generated/validate-adapter-answer.js";
import type { ScriptedEvent } from "./generated/vector.js";
import { complaintOf, type Reply, type Request, type Subject } from "./subject.js";

/**
 * An implementation of the contract, as the adapter protocol's operations. Vectors for an operation that it leaves out
 * are skipped. To refuse, return `{ ok: false }`: an exception counts as a crash.
 */
export interface Implementation {
  name: string;
  version: string;
  /** The type ids of the extensions that it knows. */
  extensions: readonly string[];
  /** Answers with the `canonical` form of a record's JSON text. */
  canonicalize?(record: string): Answer | Promise<Answer>;
  /** Answers with the SHA-256 `hash` of that form. */
  hash?(record: string): Answer | Promise<Answer>;
  /** Answers whether the records are one conforming, consistent segment. */
  verify?(records: string[]): Answer | Promise<Answer>;
  /** Answers whether a manifest's JSON text meets C-REC-7 and names a hash that is allowed. */
  manifest?(manifest: string): Answer | Promise<Answer>;
  /** Records the events, and answers with the `records` of a new segment. */
  emit?(events: ScriptedEvent[]): Answer | Promise<Answer>;
}

const OPS = ["canonicalize", "hash", "verify", "manifest", "emit"] as const;

export function inProcess(implementation: Implementation): Subject {
  return {
    hello: helloOf(implementation),
    concurrency: 1,
    async ask(request: Request): Promise<Reply> {
      try {
        // A copy, so that the implementation cannot change what its answer is judged against.
        const answer = await dispatch(implementation, structuredClone(request));
        if (answer && validateAnswer(answer)) return { answer };
        return { crash: `It returned no answer${answer ? `: ${complaintOf(validateAnswer)}` : ""}.` };
      } catch (error) {
        return { crash: `It threw: ${messageOf(error)}` };
      }
    },
    close: (): Promise<void> => Promise.resolve(),
  };
}

export function helloOf(implementation: Implementation): Hello {
  const { name, version, extensions } = implementation;
  return { name, version, ops: OPS.filter((op) => implementation[op]), extensions: [...extensions] };
}

export async function dispatch(implementation: Implementation, request: Request): Promise<Answer | undefined> {
  switch (request.op) {
    case "verify":
      return implementation.verify?.(request.records);
    case "manifest":
      return implementation.manifest?.(request.manifest);
    case "emit":
      return implementation.emit?.(request.events);
    default:
      return implementation[request.op]?.(request.record);
  }
}
