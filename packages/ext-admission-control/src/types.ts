// Generated from registry/extensions/admission-control.json by "npm run generate". Do not edit.
/**
 * Whether a tool server was cleared for use, and on what grounds.
 */
export type AdmissionControl = {
  /**
   * The tool server that was judged.
   */
  server_id: string;
  /**
   * The gate's verdict on the server.
   */
  clearance_decision: "admitted" | "denied" | "deferred";
  /**
   * The sensitivity class that the server's attestation resolved to.
   */
  clearance_level?: string;
  /**
   * The trust root that the attestation was checked against.
   */
  trust_root_id?: string;
  /**
   * Where the attestation was obtained.
   */
  assertion_uri?: string;
  /**
   * Which issue of the attestation was used.
   */
  assertion_serial?: string;
  /**
   * The tool that the event tried to call.
   */
  requested_tool?: string;
  /**
   * The tools that the server may offer. The empty string permits none. Stored as distinct, normalised names in code-point order, with one space between them.
   */
  tool_allowlist_scope?: string;
}

/**
 * {@link AdmissionControl} as a writer may give it: a set may be an array, which sealing encodes.
 */
export type AdmissionControlInput = {
  /**
   * The tool server that was judged.
   */
  server_id: string;
  /**
   * The gate's verdict on the server.
   */
  clearance_decision: "admitted" | "denied" | "deferred";
  /**
   * The sensitivity class that the server's attestation resolved to.
   */
  clearance_level?: string;
  /**
   * The trust root that the attestation was checked against.
   */
  trust_root_id?: string;
  /**
   * Where the attestation was obtained.
   */
  assertion_uri?: string;
  /**
   * Which issue of the attestation was used.
   */
  assertion_serial?: string;
  /**
   * The tool that the event tried to call.
   */
  requested_tool?: string;
  /**
   * The tools that the server may offer. The empty string permits none. Stored as distinct, normalised names in code-point order, with one space between them.
   */
  tool_allowlist_scope?: string | readonly string[];
}
