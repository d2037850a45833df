import { AuditRecordError } from "@audit-record/core";
import { type Attribution, DEFAULT_PURPOSE } from "../session/events.js";
import type { AuditOptions, EventContext, EventDescription } from "./types.js";

/** Decides who an event is attributed to. `describe` takes precedence, then authentication, then the options. */
export function attribute(context: EventContext, options: AuditOptions, defaultPrincipal: () => string): Attribution {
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

/** Gives an error to `onError`, or prints it if there is no such handler or the handler fails. It never throws. */
export function report(options: AuditOptions, error: AuditRecordError): void {
  try {
    if (options.onError) return void Promise.resolve(options.onError(error)).catch(() => print(error));
  } catch {}
  print(error);
}

/** Reports extension data from `describe` that the recorder would refuse. */
export function reportInvalidExtensions(options: AuditOptions, cause: AuditRecordError): void {
  const message =
    `\`describe\` gave extension data that is not valid in this record, so the event was recorded without it. ` +
    `${cause.message} The wrapper refuses no call, so its outcome is always "allowed": record a denied or held call ` +
    "with the recorder itself.";
  report(options, new AuditRecordError("describe-failed", message, { cause, findings: cause.findings }));
}

export function isText(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

function describe(context: EventContext, options: AuditOptions): EventDescription {
  try {
    const described = options.describe?.(context) ?? {};
    if (described instanceof Promise) {
      described.catch(() => {});
      return reportFailure(options, "returned a promise, and calls are never held back");
    }
    const { principal, purpose, extensions } = described;
    if ([principal, purpose].some((value) => value !== undefined && !isText(value))) {
      reportFailure(options, "gave a principal or purpose that is blank or not a string");
    }
    return { principal, purpose, extensions: extensions && { ...extensions } };
  } catch (cause) {
    // The exception may quote the call's arguments, so it goes in `cause` and not in the message.
    return reportFailure(options, "threw", { cause });
  }
}

function reportFailure(options: AuditOptions, how: string, details?: { cause: unknown }): EventDescription {
  const message = `\`describe\` ${how}. The event was recorded with the defaults.`;
  report(options, new AuditRecordError("describe-failed", message, details));
  return {};
}

function print(error: AuditRecordError): void {
  console.error(`audit-record: ${error.message}`);
}
