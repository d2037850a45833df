import { unicodeEscape } from "@audit-record/core/internal";

/** JSON that no locale, editor or line reader can alter on its way. */
export function asciiJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(/[\u007f-\uffff]/g, unicodeEscape);
}
