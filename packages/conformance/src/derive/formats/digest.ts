import type { Sample } from "./sample.js";

const RULE = "REQ-1.15";
const HEX = "0123456789abcdef".repeat(4);

export const DIGESTS: Sample[] = [
  ["sha256", RULE, true, `sha256:${HEX}`, "a SHA-256 digest"],
  ["sha512", RULE, true, `sha512:${HEX}${HEX}`, "a digest that is not SHA-256"],
  ["hyphen", RULE, true, `sha3-256:${HEX}`, "a hyphen in the algorithm's name"],
  ["uppercase", RULE, true, `sha256:${HEX.toUpperCase()}`, "uppercase hex"],
  ["bare-hex", RULE, false, HEX, "hex with no algorithm"],
  ["no-algorithm", RULE, false, `:${HEX}`, "an empty algorithm"],
  ["no-hex", RULE, false, "sha256:", "an algorithm with no hex"],
  ["other-separator", RULE, false, `sha256-${HEX}`, "a hyphen for the colon"],
  ["not-hex-first", RULE, false, `sha256:g${HEX.slice(1)}`, "a first digit that is not hex"],
  ["not-hex-last", RULE, false, `sha256:${HEX.slice(1)}g`, "a last digit that is not hex"],
  ["0x", RULE, false, `sha256:0x${HEX.slice(2)}`, "0x before the hex, as integer parsers do"],
  ["sign", RULE, false, `sha256:+${HEX.slice(1)}`, "a sign before the hex, as integer parsers do"],
  ["underscore", RULE, false, `sha256:0_${HEX.slice(2)}`, "an underscore in the hex, as Python's int() does"],
  ["inner-space", RULE, false, `sha256:01 23 ${HEX.slice(6)}`, "spaces in the hex, as Python's fromhex() does"],
  ["wide-digit", RULE, false, `sha256:\uff10${HEX.slice(1)}`, "a full-width digit"],
  ["base64", RULE, false, `sha256:${"q83v".repeat(10)}ASM=`, "Base64 for hex"],
  ["suffix", RULE, false, `sha256:${HEX}:x`, "a third part"],
  ["empty", RULE, false, "", "an empty digest"],
  ["any-algorithm", "RUL-1.17", true, "BLAKE2b-512/x_y:abc", "an unknown algorithm, or hex of odd length"],
  ["two-colons", "RUL-1.17", false, `urn:sha256:${HEX}`, "a colon in the algorithm"],
  ["padded-start", "RUL-1.2", false, ` sha256:${HEX}`, "a space before a digest"],
  ["padded-end", "RUL-1.2", false, `sha256:${HEX} `, "a space after a digest"],
];
