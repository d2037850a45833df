/** How many 32-bit words one event id's fingerprint takes. */
export const FINGERPRINT_WORDS = 4;

const FINAL_ROUNDS = 4;

/**
 * A 128-bit fingerprint for each of `count` ids, given a line each, by the round function of HalfSipHash. A collision
 * could raise a false alarm, but never hide a repeat. The first word is odd, so that zero can mean an empty line.
 */
export function fingerprintsOf(ids: string, count: number): Int32Array {
  const fingerprints = new Int32Array(count * FINGERPRINT_WORDS);
  for (let start = 0, offset = 0; start < ids.length; offset += FINGERPRINT_WORDS) {
    const end = (ids.indexOf("\n", start) + 1 || ids.length + 1) - 1;
    if (end > start) writeFingerprint(ids, start, end, fingerprints, offset);
    start = end + 1;
  }
  return fingerprints;
}

function writeFingerprint(text: string, start: number, end: number, target: Int32Array, offset: number): void {
  let a = end - start;
  let b = 0x736f6d65;
  let c = 0x6c796765;
  let d = 0x74656462;
  for (let at = start; at < end + 2 * FINAL_ROUNDS; at += 2) {
    const word = at < end ? text.charCodeAt(at) | (at + 1 < end ? text.charCodeAt(at + 1) << 16 : 0) : 0;
    d ^= word;
    a = (a + b) | 0;
    b = rotate(b, 5) ^ a;
    a = rotate(a, 16);
    c = (c + d) | 0;
    d = rotate(d, 8) ^ c;
    a = (a + d) | 0;
    d = rotate(d, 7) ^ a;
    c = (c + b) | 0;
    b = rotate(b, 13) ^ c;
    c = rotate(c, 16);
    a ^= word;
  }
  target[offset] = a | 1;
  target[offset + 1] = b;
  target[offset + 2] = c;
  target[offset + 3] = d;
}

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}
