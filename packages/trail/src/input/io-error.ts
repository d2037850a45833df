import { getSystemErrorMap } from "node:util";
import { AuditRecordError } from "@audit-record/core";
import { messageOf } from "@audit-record/core/internal";

/** The error for an input that cannot be read at all, which is no verdict on it. */
export function unreadable(name: string, cause: unknown): AuditRecordError {
  if (cause instanceof AuditRecordError) return cause;
  const { errno, syscall } = cause as NodeJS.ErrnoException;
  const reason = (syscall && errno && getSystemErrorMap().get(errno)?.[1]) || messageOf(cause);
  return new AuditRecordError("unreadable-input", `Cannot read ${name}: ${reason}.`, { cause });
}
