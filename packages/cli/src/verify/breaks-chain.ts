import type { Finding } from "@audit-record/core";
import { FINDING_CODES } from "@audit-record/core/internal";

/** Whether a finding is one of those that make a trail inconsistent. */
export function breaksChain({ code, severity }: Finding): boolean {
  return severity === "error" && FINDING_CODES[code][2] !== "conforming";
}
