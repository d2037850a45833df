import { randomUUID } from "node:crypto";
import { DEFAULT_PURPOSE, systemUser } from "../events/defaults.js";
import type { Attribution, EventWriter } from "../events/event-writer.js";
import { ThrottledReports } from "../events/throttle.js";
import { CallTracker } from "../events/tracker.js";
import { CLIENT_SHAPE, type Fields, SERVER_SHAPE } from "../wire/fields.js";
import { MessageScanner } from "../wire/scanner.js";

const UNREADABLE = "not a JSON-RPC message; it was passed on and not recorded";
const MAX_SERVER_NAME = 256;

export interface SessionOptions {
  /** By default the system user. */
  principal?: string | undefined;
  purpose?: string | undefined;
  clientPurpose?: boolean | undefined;
  /** By default the name that the server gives itself. */
  server?: string | undefined;
  /** Hears of input whose record may be missing or incomplete. The text quotes nothing of the input. */
  onNotice(text: string): void;
}

/** Records one session from the bytes that pass each way. */
export class StdioSession {
  readonly #writer: EventWriter;
  readonly #tracker: CallTracker;
  readonly #reports: ThrottledReports;
  readonly #client: MessageScanner;
  readonly #server: MessageScanner;
  #attribution: Attribution;
  #named: boolean;
  #line = 0;

  /** Records the session's start. The server goes by `programName` until it has a better name. */
  constructor(writer: EventWriter, programName: string, options: SessionOptions) {
    this.#writer = writer;
    this.#named = options.server !== undefined;
    this.#attribution = {
      principal: options.principal ?? systemUser(),
      purpose: options.purpose ?? DEFAULT_PURPOSE,
      server: options.server ?? programName,
      sessionId: randomUUID(),
    };
    this.#reports = new ThrottledReports(options.onNotice);
    this.#tracker = new CallTracker(writer, {
      clientPurpose: options.clientPurpose,
      onDoubt: (doubt) => this.#report(doubt, this.#line),
    });
    this.#client = new MessageScanner(CLIENT_SHAPE, {
      onMessage: (fields, line) => {
        this.#line = line;
        this.#tracker.fromClient(fields, () => this.#attribution);
      },
      onUnreadable: (line) => this.#report(UNREADABLE, line),
    });
    this.#server = new MessageScanner(SERVER_SHAPE, {
      onMessage: (fields) => {
        this.#learnName(fields);
        this.#tracker.fromServer(fields);
      },
    });
    writer.session("session_start", this.#attribution);
  }

  fromClient(chunk: Buffer): void {
    this.#client.write(chunk);
  }

  fromServer(chunk: Buffer): void {
    this.#server.write(chunk);
  }

  /** Records the calls still open as unanswered, and then the session's close. */
  close(): void {
    this.#client.end();
    this.#tracker.close();
    this.#reports.finish();
    this.#writer.session("session_close", this.#attribution);
  }

  #learnName(fields: Fields): void {
    const name = fields.serverName?.at(-1);
    if (this.#named || typeof name !== "string" || name.trim() === "") return;
    this.#named = true;
    this.#attribution = { ...this.#attribution, server: name.slice(0, MAX_SERVER_NAME) };
  }

  #report(kind: string, line: number): void {
    this.#reports.add(kind, `line ${line} from the client: `);
  }
}
