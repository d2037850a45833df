import type { Finding } from "./findings.js";

/**
 * The one error that these packages throw. It means misuse or failed I/O: a fault in the data is a returned finding.
 *
 * @example
 * ```ts
 * if (error instanceof AuditRecordError && error.code === "invalid-record") console.log(error.findings);
 * ```
 */
export class AuditRecordError extends Error {
  override readonly name = "AuditRecordError";
  /** Names the cause. Unlike the message, it stays the same between releases. */
  readonly code: string;
  /** What was wrong with a record or an entry, where that is the cause. */
  readonly findings: readonly Finding[];

  constructor(code: string, message: string, options: { cause?: unknown; findings?: readonly Finding[] } = {}) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.findings = options.findings ?? [];
  }
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
