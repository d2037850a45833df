import { getSystemErrorMap } from "node:util";
import type { AuditRecordError } from "@audit-record/core";
import { cannotRead } from "../input/input.js";

/** The error for a file that cannot be read, with the system's reason in plain words. */
export function unreadable(name: string, cause: unknown): AuditRecordError {
  const { errno, syscall } = cause as NodeJS.ErrnoException;
  return cannotRead(name, cause, syscall && errno ? getSystemErrorMap().get(errno)?.[1] : undefined);
}
