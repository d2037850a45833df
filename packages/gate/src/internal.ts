export { originOf } from "./attestation/check.js";
export { signAttestationFile } from "./attestation/sign.js";
export { generateAttestationKey } from "./attestation/signature.js";
export { readJsonFile } from "./files/json-file.js";
export { foldName } from "./policy/rules.js";
export type { RequestHeaders } from "./request/headers.js";
export type { ClientMessage } from "./request/message.js";
export type { Suspect } from "./request/outline.js";
export { type AmbiguousRequest, type RequestReading, readRequest, tooLarge } from "./request/read.js";
