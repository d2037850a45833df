const SHARDS = 256;
const SLOT_WORDS = 3;
const FIRST_CAPACITY = 32;
const MAX_LOAD = 0.8;
const GROWTH = 1.5;

/**
 * A set of fingerprints at 15 to 23 bytes each, with none of `Set`'s limit of 2^24 members. One word picks a shard and
 * the other three are stored. Shards grow one at a time, so the whole is never held twice.
 */
export class FingerprintSet {
  private readonly shards: Int32Array[] = new Array(SHARDS).fill(new Int32Array(0));
  private readonly sizes = new Float64Array(SHARDS);
  // The salt is random, so that no input can be made to crowd one place. It decides only where a member is kept.
  private readonly salt = (Math.random() * 2 ** 32) | 1;

  /** Adds the fingerprint at `offset`, and says whether it was new. */
  add(words: Int32Array, offset: number): boolean {
    const index = (words[offset + SLOT_WORDS] as number) & (SHARDS - 1);
    let shard = this.shards[index] as Int32Array;
    if ((this.sizes[index] as number) * SLOT_WORDS >= shard.length * MAX_LOAD) {
      shard = this.grow(shard);
      this.shards[index] = shard;
    }
    const added = this.insert(shard, words, offset);
    if (added) (this.sizes[index] as number)++;
    return added;
  }

  private grow(shard: Int32Array): Int32Array {
    const capacity = Math.max(FIRST_CAPACITY, Math.ceil((shard.length / SLOT_WORDS) * GROWTH));
    const larger = new Int32Array(capacity * SLOT_WORDS);
    for (let at = 0; at < shard.length; at += SLOT_WORDS) if (shard[at] !== 0) this.insert(larger, shard, at);
    return larger;
  }

  private insert(shard: Int32Array, words: Int32Array, offset: number): boolean {
    const a = words[offset] as number;
    const b = words[offset + 1] as number;
    const c = words[offset + 2] as number;
    const spread = Math.imul(Math.imul(b, this.salt) ^ c, this.salt) >>> 0;
    let at = Math.floor((spread / 2 ** 32) * (shard.length / SLOT_WORDS)) * SLOT_WORDS;
    while (shard[at] !== 0) {
      if (shard[at] === a && shard[at + 1] === b && shard[at + 2] === c) return false;
      at += SLOT_WORDS;
      if (at === shard.length) at = 0;
    }
    shard[at] = a;
    shard[at + 1] = b;
    shard[at + 2] = c;
    return true;
  }
}
