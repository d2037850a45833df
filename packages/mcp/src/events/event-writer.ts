import type { Recorder, RecorderEvent } from "@audit-record/recorder";
import type { Target } from "./requests.js";
import type { Disposition } from "./responses.js";

export type EventSink = Pick<Recorder, "record">;

/** Who did something, why, and where. */
export interface Attribution {
  principal: string;
  purpose: string;
  server: string;
  sessionId: string | null;
  /** Data of extensions other than caller-governance. */
  extensions?: object | undefined;
}

/** A call that has been recorded, and whose result has not. */
export interface OpenCall {
  eventId: string;
  attribution: Attribution;
  target: Target;
}

/** Gives every record of the proxy and the wrapper its form. */
export class EventWriter {
  readonly #recorder: EventSink;

  constructor(recorder: EventSink) {
    this.#recorder = recorder;
  }

  session(type: "session_start" | "session_close", attribution: Attribution): void {
    this.#record(toEvent(type, attribution), attribution.extensions);
  }

  call(attribution: Attribution, target: Target): OpenCall {
    const eventId = this.#record(toEvent(target.type, attribution, target), attribution.extensions);
    return { eventId, attribution, target };
  }

  /** Other extensions' data is about the decision to let the call through, so a result does not repeat it. */
  result({ eventId, attribution, target }: OpenCall, disposition: Disposition): void {
    const event = toEvent("call_result", attribution, target, disposition);
    event.follows = eventId;
    this.#recorder.record(event);
  }

  #record(event: RecorderEvent, others: object | undefined): string {
    if (others) {
      const receipt = this.#recorder.record({ ...event, extensions: { ...others, ...event.extensions } });
      // The recorder has reported the invalid data, which must not cost the trail the call itself.
      if (receipt.error?.code !== "invalid-event") return receipt.eventId;
    }
    return this.#recorder.record(event).eventId;
  }
}

function toEvent(type: string, attribution: Attribution, target?: Target, disposition?: Disposition): RecorderEvent {
  const { principal, purpose, server, sessionId } = attribution;
  return {
    principal_id: principal,
    event_type: type,
    tool_name: target?.name ?? null,
    // We enforce no policy, and a tool that fails was still allowed to run.
    outcome: "allowed",
    extensions: {
      // The optional fields are always present: §2.2 forbids mixing absent and null.
      "caller-governance": {
        purpose_declared: purpose,
        session_id: sessionId,
        sources_touched: target?.uri ? [server, target.uri] : [server],
        output_disposition: disposition ?? null,
      },
    },
  };
}
