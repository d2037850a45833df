import {
  type AttestationPolicy,
  decideAdmission,
  type ObtainedAttestation,
  obtainAttestation,
  type Policy,
} from "@audit-record/gate";
import type { Link } from "./conversation.js";
import { attribute, type Findings } from "./findings.js";

/** How long a document is used before it is obtained again. A refused server gets its next chance sooner. */
const KEEP_ADMITTED_MS = 5 * 60_000;
const KEEP_REFUSED_MS = 5000;
const MAX_JUDGED = 1000;

/** Keeps a server's attestation current, and records each change in whether it is admitted. */
export class Admission {
  readonly #policy: Policy;
  readonly #demands: AttestationPolicy;
  readonly #endpoint: URL | undefined;
  readonly #onNotice: (text: string) => void;
  #obtained: ObtainedAttestation | undefined;
  #obtaining: Promise<void> | undefined;
  readonly #judged = new Map<string | undefined, Findings>();
  #nextExpiry = 0;
  #dueAt = 0;
  #recorded: string | undefined;

  constructor(policy: Policy, demands: AttestationPolicy, endpoint: URL | undefined, onNotice: (text: string) => void) {
    this.#policy = policy;
    this.#demands = demands;
    this.#endpoint = endpoint;
    this.#onNotice = onNotice;
  }

  /** Obtains the document if it is due. It never rejects. */
  prepare(link: Link): Promise<void> | undefined {
    if (performance.now() < this.#dueAt) return undefined;
    this.#obtaining ??= this.#obtain(link);
    return this.#obtaining;
  }

  /** Judges the server, and the tool if one is given. */
  judge(server: string, tool?: string): Findings {
    // The verdict changes only with the document, or when a key expires.
    if (Date.now() >= this.#nextExpiry || this.#judged.size > MAX_JUDGED) this.#forgetVerdicts();
    const findings = this.#judged.get(tool) ?? this.#judgeAfresh(server, tool);
    this.#judged.set(tool, findings);
    return findings;
  }

  #forgetVerdicts(): void {
    const now = Date.now();
    const expiries = this.#demands.trustRoot.keys.map(({ notAfter }) => Date.parse(notAfter ?? ""));
    this.#nextExpiry = Math.min(...expiries.filter((time) => time > now));
    this.#judged.clear();
  }

  #judgeAfresh(server: string, tool: string | undefined): Findings {
    if (!this.#obtained) return { objection: { reason: "not_mcp_server", message: "The server is not admitted yet." } };
    const decision = decideAdmission(this.#demands, this.#obtained, tool === undefined ? { server } : { server, tool });
    if (decision.admitted) return { admission: decision.data };
    return { admission: decision.data, objection: { reason: decision.reason, message: decision.detail } };
  }

  async #obtain({ session, attribution }: Link): Promise<void> {
    this.#obtained = await obtainAttestation(this.#demands, this.#endpoint);
    this.#obtaining = undefined;
    this.#forgetVerdicts();
    const findings = this.judge(attribution.server);
    const { objection } = findings;
    this.#dueAt = performance.now() + (objection ? KEEP_REFUSED_MS : KEEP_ADMITTED_MS);
    const summary = JSON.stringify([objection?.reason, findings.admission]);
    if (summary === this.#recorded) return;
    const type = this.#recorded === undefined ? "server_discovery" : "admission_recheck";
    this.#recorded = summary;
    if (objection) this.#onNotice(`the server's attestation fails with ${objection.reason}: ${objection.message}`);
    // These event types belong to admission-control, which cannot say that a refused server was let through.
    if (!objection || this.#policy.mode === "enforce")
      session.note(type, attribute(attribution, findings, this.#policy));
  }
}
