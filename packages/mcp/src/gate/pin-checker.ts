import { createHash } from "node:crypto";
import { quote } from "@audit-record/core/internal";
import type { Change, PinVerdict, ServerPins } from "@audit-record/gate/internal/state";
import type { Link } from "./conversation.js";
import { attribute, type Findings, type GateOptions, type Objection } from "./findings.js";

/** How many definitions that cannot be pinned one proxy reports, so that a server cannot fill the trail with them. */
const MAX_UNPINNABLE = 1000;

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
  /** A hash of each name and problem that has been reported. The name itself may be of any length. */
  readonly #unpinnable = new Set<string>();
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
    for (const [tool, verdict] of verdicts) this.#recordIfUnpinnable(tool, verdict, link);
    return verdicts;
  }

  /** Whether the server's instructions are the pinned ones. */
  acceptsInstructions(instructions: unknown, link: Link): boolean {
    this.revision();
    const { verdict, found } = this.#pins.observeInstructions(instructions);
    for (const change of found) this.#recordFound(change, link);
    this.#recordIfUnpinnable(null, verdict, link);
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
      ? `The tool's definition cannot be pinned: ${verdict.problem}.`
      : "The server did not list this tool within the last second, so it cannot be compared with a pin. If it has just been added, call again.";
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

  /** No approval can resolve this finding, so the state does not keep it, and each proxy reports it once. */
  #recordIfUnpinnable(tool: string | null, verdict: PinVerdict, { session, attribution }: Link): void {
    if (verdict.status !== "unpinnable" || this.#unpinnable.size >= MAX_UNPINNABLE) return;
    const key = createHash("sha256")
      .update(JSON.stringify([tool, verdict.problem]))
      .digest("base64");
    if (this.#unpinnable.has(key)) return;
    this.#unpinnable.add(key);
    const { policy } = this.#options;
    const objection = { reason: tool === null ? "instructions_not_pinned" : "tool_not_pinned", message: "" };
    const findings = { ...this.findingsOf(verdict), objection };
    session.note("policy_evaluation", attribute(attribution, findings, policy), tool);
    const subject = tool === null ? "the text of the server's instructions" : `the tool ${quote(tool)}`;
    const effect = policy.mode === "enforce" ? "is withheld" : "would be withheld when enforcing";
    this.#listener.onNotice(`${subject} cannot be pinned, and ${effect}: ${verdict.problem}`);
    if (this.#unpinnable.size === MAX_UNPINNABLE) {
      this.#listener.onNotice("further tools that cannot be pinned are recorded only when they are called");
    }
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
