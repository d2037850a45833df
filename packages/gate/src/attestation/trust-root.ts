/** The signers that a host trusts, and the levels of clearance that they may grant. */
export interface TrustRoot {
  readonly scheme: {
    readonly name: string;
    readonly levels: readonly { readonly name: string; readonly rank: number; readonly aliases?: readonly string[] }[];
  };
  readonly keys: readonly {
    readonly id: string;
    /** The 32 bytes of an Ed25519 public key, in base64. */
    readonly publicKey: string;
    /** The time from which the key is no longer trusted. */
    readonly notAfter?: string;
    /** The names of the levels that the key may grant. It is a list and not a ceiling. */
    readonly approvedClearances: readonly string[];
  }[];
}
