/** How many 32-bit words one event id's fingerprint takes. */
export const FINGERPRINT_WORDS = 4;

/**
 * Writes a 128-bit fingerprint of an event id, using the round function of HalfSipHash. A collision could raise a
 * false alarm, but never hide a repeat. The first word is odd, so that zero can mean "none".
 */
export function writeFingerprint(id: string, target: Int32Array, offset: number): void {
  let a = id.length;
  let b = 0x736f6d65;
  let c = 0x6c796765;
  let d = 0x74656462;
  // Two rounds for each pair of UTF-16 units, then four more to spread the last pair.
  for (let step = 0; step < id.length + 4 + (id.length & 1); step++) {
    const at = step & ~1;
    const word = at < id.length ? id.charCodeAt(at) | (at + 1 < id.length ? id.charCodeAt(at + 1) << 16 : 0) : 0;
    if (step === at) d ^= word;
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
    if (step !== at) a ^= word;
  }
  target[offset] = a | 1;
  target[offset + 1] = b;
  target[offset + 2] = c;
  target[offset + 3] = d;
}

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}
