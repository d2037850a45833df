// RFC 6962 §2.1.2 and C2SP's cosignatures as their texts give them, sharing no code with the package.
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { referenceRoot } from "./reference.js";

export function referenceConsistency(m, leaves, root = referenceRoot, whole = true) {
  if (m === 0) return [];
  if (m === leaves.length) return whole ? [] : [root(leaves)];
  const k = 2 ** (Math.ceil(Math.log2(leaves.length)) - 1);
  return m <= k
    ? [...referenceConsistency(m, leaves.slice(0, k), root, whole), root(leaves.slice(k))]
    : [...referenceConsistency(m - k, leaves.slice(k), root, false), root(leaves.slice(0, k))];
}

export function referenceWitness(name, pair = generateKeyPairSync("ed25519")) {
  const typed = (part) => Buffer.concat([Buffer.of(4), Buffer.from(part, "base64url")]);
  const { x, d } = pair.privateKey.export({ format: "jwk" });
  const id = createHash("sha256").update(`${name}\n`).update(typed(x)).digest().subarray(0, 4);
  return {
    pair,
    verifierKey: `${name}+${id.toString("hex")}+${typed(x).toString("base64")}`,
    signingKey: `PRIVATE+KEY+${name}+${id.toString("hex")}+${typed(d).toString("base64")}`,
    cosign(note, seconds) {
      const message = `cosignature/v1\ntime ${seconds}\n${note.split("\n\n")[0]}\n`;
      const time = Buffer.from(seconds.toString(16).padStart(16, "0"), "hex");
      return `— ${name} ${Buffer.concat([id, time, sign(null, Buffer.from(message), pair.privateKey)]).toString("base64")}\n`;
    },
  };
}
