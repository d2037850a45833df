// Generated from registry/extensions/caller-governance.json by "npm run generate". Do not edit.
/**
 * Who made a call, on whose behalf and for what purpose. An optional field is absent if the producer does not record it, and null if it does but the event had no value for it.
 */
export type CallerGovernance = {
  /**
   * The purpose that the caller gave at the time of the event.
   */
  purpose_declared: string;
  /**
   * The session that the event belongs to.
   */
  session_id?: string | null;
  /**
   * The principal that delegated the call to this one.
   */
  invoked_by_principal_id?: string | null;
  /**
   * Whether the event was marked for attention.
   */
  flagged?: boolean | null;
  /**
   * The data sources that the call reached. An empty set is written as null. Stored as a compact JSON array of one or more distinct, normalised, non-empty strings in code-point order.
   */
  sources_touched?: string | null;
  /**
   * The sensitivity class of the data that the call met.
   */
  sensitivity_encountered?: string | null;
  /**
   * What was done with the call's output.
   */
  output_disposition?: string | null;
  /**
   * The person who stands behind the principal.
   */
  human_actor_id?: string | null;
}

/**
 * {@link CallerGovernance} as a writer may give it: a set may be an array, which sealing encodes.
 */
export type CallerGovernanceInput = {
  /**
   * The purpose that the caller gave at the time of the event.
   */
  purpose_declared: string;
  /**
   * The session that the event belongs to.
   */
  session_id?: string | null;
  /**
   * The principal that delegated the call to this one.
   */
  invoked_by_principal_id?: string | null;
  /**
   * Whether the event was marked for attention.
   */
  flagged?: boolean | null;
  /**
   * The data sources that the call reached. An empty set is written as null. Stored as a compact JSON array of one or more distinct, normalised, non-empty strings in code-point order.
   */
  sources_touched?: string | null | readonly string[];
  /**
   * The sensitivity class of the data that the call met.
   */
  sensitivity_encountered?: string | null;
  /**
   * What was done with the call's output.
   */
  output_disposition?: string | null;
  /**
   * The person who stands behind the principal.
   */
  human_actor_id?: string | null;
}
