// Generated from registry/core/manifest.schema.json by "npm run generate". Do not edit.
/**
 * What a producer attests about its trail. Readers ignore keys that they do not know.
 */
export interface Manifest {
  /**
   * How the store is kept append-only.
   */
  storage_mechanism: string;
  /**
   * The hash function of the chain, such as `sha-256`.
   */
  chain_algorithm: string;
  /**
   * The version of the canonical form, such as `audit-record-contract/1`.
   */
  canonical_form_version: string;
  /**
   * Where to find a verifier that gives an exported trail a repeatable verdict.
   */
  verification_procedure_ref: string;
}
