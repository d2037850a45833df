// Generated from registry/extensions/runtime-security.json by "npm run generate". Do not edit.
/**
 * What a runtime policy decided about a tool whose surface may have drifted from the approved one.
 */
export type RuntimeSecurity = {
  /**
   * The evidence of drift: none, a change that is only observed, or a change confirmed to matter to policy. A consumer treats a value that it does not know as absent.
   */
  drift_status: "none" | "observed" | "confirmed";
  /**
   * How serious the finding is, from info up to high.
   */
  severity: "info" | "low" | "medium" | "high";
  /**
   * What the runtime did: let the event proceed, hold it for review, or quarantine it.
   */
  quarantine_decision: "release" | "hold" | "quarantine";
  /**
   * The policy that decided, as &lt;scope&gt;/&lt;name&gt;&#64;&lt;revision&gt; with no part empty.
   */
  policy_id: string;
  /**
   * A commitment to evidence that is kept elsewhere, as &lt;algorithm&gt;:&lt;hex&gt;. It is hashed with the record but never resolved. Stored as a digest written as &lt;algorithm&gt;:&lt;hex&gt;.
   */
  evidence_hash?: string;
}

/**
 * {@link RuntimeSecurity} as a writer may give it: a set may be an array, which sealing encodes.
 */
export type RuntimeSecurityInput = {
  /**
   * The evidence of drift: none, a change that is only observed, or a change confirmed to matter to policy. A consumer treats a value that it does not know as absent.
   */
  drift_status: "none" | "observed" | "confirmed";
  /**
   * How serious the finding is, from info up to high.
   */
  severity: "info" | "low" | "medium" | "high";
  /**
   * What the runtime did: let the event proceed, hold it for review, or quarantine it.
   */
  quarantine_decision: "release" | "hold" | "quarantine";
  /**
   * The policy that decided, as &lt;scope&gt;/&lt;name&gt;&#64;&lt;revision&gt; with no part empty.
   */
  policy_id: string;
  /**
   * A commitment to evidence that is kept elsewhere, as &lt;algorithm&gt;:&lt;hex&gt;. It is hashed with the record but never resolved. Stored as a digest written as &lt;algorithm&gt;:&lt;hex&gt;.
   */
  evidence_hash?: string;
}
