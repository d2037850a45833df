import { quote } from "@audit-record/core/internal";
import type { Change, PinVerdict, ServerPins } from "@audit-record/gate/internal/state";
import type { Link } from "./conversation.js";
import { attribute, type Findings, type GateOptions, type Objection } from "./findings.js";

export interface PinListener {
  /** Where to record what happens apart from any client. */
  readonly own: Pick<Link, "session" | "attribution">;
  /** Called when an operator's decision may have changed which tools may be shown. */
  onToolsChanged(): void;
  onNotice(text: string): void;
}

/** Compares what a server says with its pins, and records each change that is found, approved or denied. */
export class PinChecker {
  readonly #pins: ServerPins;
  readonly #options: GateOptions;
  readonly #listener: PinListener;
  readonly #unchanged: Findings;
  #revision: number | undefined;

  constructor(pins: ServerPins, options: GateOptions, listener: PinListener) {
    this.#pins = pins;
    this.#options = options;
    this.#listener = listener;
    this.#unchanged = { drift: this.#drift("none", { severity: "info" }, "release") };
  }

  /** A number that changes with the pins. Decisions are recorded first, so that no call precedes its approval. */
  revision(): number {
    const revision = this.#pins.revision();
    if (revision === this.#revision) return revision;
    this.#recordDecisions();
    if (this.#revision !== undefined) this.#listener.onToolsChanged();
    this.#revision = revision;
    return revision;
  }

  compareTools(tools: unknown[], complete: boolean, link: Link): Map<string, PinVerdict> {
    const { verdicts, found } = this.#pins.observeTools(tools, { complete });
    for (const change of found) this.#recordFound(change, link);
    return verdicts;
  }

  /** Whether the server's instructions are the pinned ones. */
  acceptsInstructions(instructions: unknown, link: Link): boolean {
    this.revision();
    const { verdict, found } = this.#pins.observeInstructions(instructions);
    for (const change of found) this.#recordFound(change, link);
    return verdict.status === "pinned";
  }

  /** What a verdict means for a call. There is no verdict on a tool that the server does not list. */
  findingsOf(verdict: PinVerdict | undefined): Findings {
    if (verdict?.status === "pinned") return this.#unchanged;
    if (verdict && "change" in verdict) {
      return {
        objection: this.#objectTo(verdict.change),
        drift: this.#drift("confirmed", verdict.change, "quarantine"),
      };
    }
    const message = verdict
      ? "The tool's definition cannot be pinned. The server must mend it."
      : "The server does not list this tool, so it cannot be compared with a pin.";
    const drift = this.#drift(verdict ? "observed" : "none", { severity: verdict ? "medium" : "info" }, "quarantine");
    return { objection: { reason: "tool_not_pinned", message }, drift };
  }

  #recordFound(change: Change, { session, attribution }: Link): void {
    const { policy, command } = this.#options;
    const objection: Objection = { ...this.#objectTo(change), outcome: "deferred" };
    const findings = { objection, drift: this.#drift("confirmed", change, "hold") };
    session.note("policy_evaluation", attribute(attribution, findings, policy), change.tool);
    const subject = change.tool === null ? "the server's instructions are" : `the tool ${quote(change.tool)} is`;
    this.#listener.onNotice(`${subject} not as pinned; to see why, run: ${command("diff", change.id)}`);
  }

  #recordDecisions(): void {
    const { session, attribution } = this.#listener.own;
    this.#pins.takeDecisions((decided) => {
      const approved = decided.decision === "approved";
      const findings = {
        objection: approved ? undefined : { reason: "denied_by_approver", message: "" },
        drift: this.#drift("confirmed", decided, approved ? "release" : "quarantine"),
        approver: decided.approver,
      };
      session.note("policy_evaluation", attribute(attribution, findings, this.#options.policy), decided.tool);
    });
  }

  #objectTo({ id, old, tool }: Change): Objection {
    const command = this.#options.command("approve", id);
    const isNew = tool !== null && old === null;
    const problem = isNew ? "The tool has not been approved." : "The tool has changed since it was approved.";
    const message = `${problem} An operator can review it with: ${this.#options.command("diff", id)} and approve it with: ${command}`;
    return {
      reason: tool === null ? "instructions_changed" : isNew ? "tool_not_pinned" : "tool_changed",
      message,
      command,
    };
  }

  #drift(status: string, of: { severity: string; evidenceHash?: string }, decision: string): Findings["drift"] {
    const data = {
      drift_status: status,
      severity: of.severity,
      quarantine_decision: decision,
      policy_id: this.#options.policy.id,
      ...(of.evidenceHash !== undefined && { evidence_hash: of.evidenceHash }),
    };
    return data;
  }
}
