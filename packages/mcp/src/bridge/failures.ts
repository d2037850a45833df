// Why a request got no answer from the server, in words for the host's user. No text here quotes a header or a body.
import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Upstream } from "../http/upstream.js";
import type { Fields } from "../wire/fields.js";

/** JSON-RPC's code for an internal error, which is what a failed transport is to a host. */
const INTERNAL_ERROR = -32_603;

/** The reason for an error that the bridge sends in the server's place. */
export class Failure extends Error {
  /** The HTTP status with which the server turned the request away. */
  readonly status: number | undefined;
  /** The server's own JSON-RPC error, which the host gets in place of the message. */
  readonly serverError: unknown;

  constructor(message: string, { status, serverError }: { status?: number | undefined; serverError?: unknown } = {}) {
    super(message);
    this.status = status;
    this.serverError = serverError;
  }

  /** The JSON-RPC response that ends a request. A numeric id keeps its digits, which a double might not. */
  answer(request: Fields): string {
    const id = request.id?.at(-1);
    const spelled = typeof id === "object" && id !== null ? id.numeral : (JSON.stringify(id) ?? "null");
    const data = this.status === undefined ? undefined : { status: this.status };
    const error = this.serverError ?? { code: INTERNAL_ERROR, message: `audit-record: ${this.message}`, data };
    // The scanner also reads numbers that JSON forbids, such as NaN.
    const isJson = typeof id !== "object" || /^(?:null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?)$/i.test(spelled);
    return `{"jsonrpc":"2.0","id":${isJson ? spelled : "null"},"error":${JSON.stringify(error)}}`;
  }
}

/** Explains an HTTP status other than success. `serverError` is the JSON-RPC error in its body, if there was one. */
export function refusal(upstream: Upstream, response: IncomingMessage, serverError: unknown): Failure {
  const status = response.statusCode as number;
  const answered = `${upstream.name} answered HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trimEnd();
  const challenge = response.headers["www-authenticate"] ?? "";
  if (status === 401 || (status === 403 && /\bBearer\b/i.test(challenge))) {
    const problem = upstream.headers.authorization
      ? "It did not accept the Authorization header, whose token may have expired or may lack a scope."
      : "It demands authorization.";
    const remedy =
      "The bridge does no interactive OAuth: have it send a valid token from the environment, " +
      "or let the host sign in through the HTTP proxy.";
    return new Failure(`${answered}. ${problem} ${remedy}`, { status });
  }
  const { location } = response.headers;
  if (status >= 300 && status < 400 && location && URL.canParse(location, upstream.url.href)) {
    const { origin, pathname } = new URL(location, upstream.url);
    const target = origin + pathname.replace(/;.*/, "");
    return new Failure(`${answered}. The bridge follows no redirect; if you trust ${target}, use that URL.`, {
      status,
    });
  }
  const hint = (status === 404 || status === 405) && !serverError ? " Is that its Streamable HTTP endpoint?" : "";
  return new Failure(`${answered}.${hint}`, { status, serverError });
}

/** Explains whatever was thrown during an exchange. */
export function toFailure(upstream: Upstream, error: unknown): Failure {
  if (error instanceof Failure) return error;
  const { code = "unknown error", name } = error as NodeJS.ErrnoException;
  if (name === "AbortError") return new Failure(`${upstream.name} did not answer in time.`);
  const hint = /CERT|SIGNATURE/.test(code) ? " For a private certificate authority, set NODE_EXTRA_CA_CERTS." : "";
  return new Failure(`The connection to ${upstream.name} failed (${code}).${hint}`);
}
