import type { Socket } from "node:net";
import { AuditRecordError } from "@audit-record/core";
import { messageOf } from "@audit-record/core/internal";
import pg from "pg";
import { describeUrl, hidePasswords } from "./url.js";

const CONNECT_TIMEOUT_MS = 10_000;
const NO_PASSWORD = "the server asks for a password. Give it in PGPASSWORD or ~/.pgpass.";

/** One session with the server. Its errors name the database and never the password. */
export class Connection {
  /** The database, as it may be printed. */
  readonly place: string;
  readonly #url: string;
  readonly #client: pg.Client;
  #connected: Promise<unknown> | undefined;
  #abandonConnecting: ((reason: Error) => void) | undefined;
  #broken = false;

  constructor(url: string, options: { queryTimeoutMs?: number } = {}) {
    this.#url = url;
    this.place = describeUrl(url);
    try {
      this.#client = new pg.Client({
        connectionString: url,
        connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
        query_timeout: options.queryTimeoutMs,
        fallback_application_name: "audit-record",
        keepAlive: true,
        keepAliveInitialDelayMillis: 30_000,
      });
    } catch (error) {
      throw this.#explain(error);
    }
    // Unheard, the loss of an idle connection would end the process.
    this.#client.on("error", () => {
      this.#broken = true;
    });
  }

  /** The server hung up. */
  get broken(): boolean {
    return this.#broken;
  }

  /** Runs SQL, connecting first if need be. Names and other text go in `values`, never in the SQL. */
  async query<Row extends pg.QueryResultRow>(sql: string, values?: unknown[]): Promise<Row[]> {
    try {
      this.#connected ??= new Promise((resolve, reject) => {
        this.#abandonConnecting = reject;
        this.#client.connect().then(resolve, reject);
      });
      await this.#connected;
      return (await this.#client.query<Row>(sql, values)).rows;
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** Whether the connection keeps the process alive. */
  hold(held: boolean): void {
    if (held) this.#socket.ref();
    else this.#socket.unref();
  }

  /** Says goodbye without waiting for an answer, which a server that hangs would never give. */
  close(): void {
    this.#broken = true;
    // The driver never answers a connect() that end() has overtaken.
    this.#abandonConnecting?.(new Error("the connection was closed."));
    this.#client.end().catch(() => {});
    this.#socket.destroy();
  }

  get #socket(): Socket {
    return this.#client.connection.stream as Socket;
  }

  // The driver's error is not kept as the cause, since it may carry the whole URL.
  #explain(error: unknown): AuditRecordError {
    const said = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    const reason = said.includes("client password must be a") ? NO_PASSWORD : said;
    return new AuditRecordError("store-unavailable", `Cannot use ${this.place}: ${hidePasswords(reason, this.#url)}`);
  }
}
