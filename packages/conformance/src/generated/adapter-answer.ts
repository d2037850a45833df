// Generated from registry/core/adapter-answer.schema.json by "npm run generate". Do not edit.
/**
 * An adapter's answer to any request but `hello`. Other keys are ignored.
 */
export interface Answer {
  /**
   * False if the input is refused.
   */
  ok: boolean;
  /**
   * Why it is refused. It is shown, never judged.
   */
  reason?: string | null;
  /**
   * For `canonicalize`: the canonical form.
   */
  canonical?: string | null;
  /**
   * For `hash`: the digest, in lowercase hexadecimal.
   */
  hash?: string | null;
  /**
   * For `emit`: each record's JSON text, in order.
   */
  records?: string[] | null;
}
