import type { ServerResponse } from "node:http";

const PARSE_ERROR = -32700;
/** MCP keeps -32768 to -32000 for itself, so the proxy's own errors have a code outside that range. */
const PROXY_ERROR = -31000;

/** The proxy's own answer to a request. Its message is fixed text, and quotes nothing of the request. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  /** Answers with a JSON-RPC error that names no request, as the specification allows for an HTTP error. */
  send(response: ServerResponse): void {
    const code = this.status === 400 ? PARSE_ERROR : PROXY_ERROR;
    const error = { code, message: `audit-record proxy: ${this.message}` };
    const headers = { "content-type": "application/json", ...(this.status === 503 && { "retry-after": "1" }) };
    response.writeHead(this.status, headers).end(JSON.stringify({ jsonrpc: "2.0", id: null, error }));
  }
}
