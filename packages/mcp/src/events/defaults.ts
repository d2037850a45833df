import { userInfo } from "node:os";

export const DEFAULT_PURPOSE = "not declared";

/** The name of the user that this process runs as. */
export function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no entry in the user database.
    return `uid:${process.getuid?.() ?? "unknown"}`;
  }
}
