import { AuditRecordError } from "@audit-record/core";
import { DEFAULT_PURPOSE } from "../events/defaults.js";
import type { Attribution } from "../events/event-writer.js";
import type { AuditOptions, EventContext, EventDescription } from "./types.js";

/** Who an event is attributed to: `describe` has the first word, then authentication, then the options. */
export function attribute(
  context: EventContext,
  options: AuditOptions,
  defaultPrincipal: () => string,
): Omit<Attribution, "sessionId"> {
  const described = describe(context, options);
  const { authInfo } = context;
  return {
    principal:
      [described.principal, authInfo?.extra?.sub, authInfo?.clientId, options.principal].find(isText) ??
      defaultPrincipal(),
    purpose: [described.purpose, options.purpose].find(isText) ?? DEFAULT_PURPOSE,
    server: options.server,
    extensions: described.extensions,
  };
}

/** Hands an error to the owner, whose handler must not fail a call either. */
export function report(options: AuditOptions, error: AuditRecordError): void {
  try {
    if (options.onError) return void Promise.resolve(options.onError(error)).catch(() => print(error));
  } catch {}
  print(error);
}

export function isText(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

function describe(context: EventContext, options: AuditOptions): EventDescription {
  try {
    const described = options.describe?.(context) ?? {};
    if (described instanceof Promise) {
      described.catch(() => {});
      return failed(options, "returned a promise, and calls are never held back");
    }
    const { principal, purpose, extensions } = described;
    if ([principal, purpose].some((value) => value !== undefined && !isText(value))) {
      failed(options, "gave a principal or purpose that is blank or not a string");
    }
    return { principal, purpose, extensions: extensions && { ...extensions } };
  } catch (cause) {
    // What it threw may quote the call's arguments, so that is only the cause.
    return failed(options, "threw", { cause });
  }
}

function failed(options: AuditOptions, how: string, details?: { cause: unknown }): EventDescription {
  const message = `\`describe\` ${how}. The event was recorded with the defaults.`;
  report(options, new AuditRecordError("describe-failed", message, details));
  return {};
}

function print(error: AuditRecordError): void {
  console.error(`audit-record: ${error.message}`);
}
