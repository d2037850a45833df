import { createInterface } from "node:readline";
import { AuditRecordError } from "@audit-record/core";
import { parseJson, quote } from "@audit-record/core/internal";
import { asciiJson } from "./ascii-json.js";
import type { AdapterRequest } from "./generated/adapter-request.js";
import { validateRequest } from "./generated/validate-adapter-request.js";
import { dispatch, helloOf, type Implementation } from "./implementation.js";

/**
 * Makes this process an adapter for `audit-record conformance`: answers requests on standard input until it ends.
 *
 * @throws `invalid-request` if a line is not a request, and whatever the implementation throws.
 * @example
 * ```ts
 * await serveAdapter({ name: "mine", version: "1.0.0", extensions: ["rate-limit"], verify: myVerify });
 * ```
 */
export async function serveAdapter(implementation: Implementation): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    const request = readRequest(line);
    const answer = request.op === "hello" ? helloOf(implementation) : await dispatch(implementation, request);
    process.stdout.write(`${asciiJson(answer ?? { ok: false, reason: `${request.op} is not implemented` })}\n`);
  }
}

function readRequest(line: string): AdapterRequest {
  const parsed = parseJson(line);
  if (parsed.ok && validateRequest(parsed.value)) return parsed.value as AdapterRequest;
  throw new AuditRecordError("invalid-request", `${quote(line)} is not a request of adapter protocol 1.`);
}
