import type { Answer } from "./generated/adapter-answer.js";
import type { Hello } from "./generated/adapter-hello.js";
import type { Vector } from "./generated/vector.js";

export type Request = Vector["request"];

/** An answer, or why none came. */
export type Reply = { answer: Answer } | { crash: string; timedOut?: boolean };

/** An implementation under test, however it is reached. It is given requests and nothing else of a vector. */
export interface Subject {
  hello: Hello;
  /** How many requests may be open at once. */
  concurrency: number;
  ask(request: Request): Promise<Reply>;
  close(): Promise<void>;
}

interface Validator {
  errors?: { instancePath: string; message?: string }[] | null;
}

/** The first complaint of a generated validator that has just failed. */
export function complaintOf(validator: Validator): string {
  const [error] = validator.errors ?? [];
  return `${error?.instancePath || "it"} ${error?.message}`;
}
