import { generateKeyPairSync, sign } from "node:crypto";

export const ISSUER = "https://login.example.org";
export const AUDIENCE = "https://mcp.example.org/mcp";
export const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** A key pair that signs tokens by RFC 7515 with Node.js alone, so that jose is not checked against itself. */
export function newSigner(kid, alg = "ES256") {
  const { publicKey, privateKey } =
    alg === "RS256"
      ? generateKeyPairSync("rsa", { modulusLength: 2048 })
      : generateKeyPairSync("ec", { namedCurve: "P-256" });
  return {
    jwk: { ...publicKey.export({ format: "jwk" }), kid },
    privateJwk: privateKey.export({ format: "jwk" }),
    token(claims, header = {}) {
      const payload = { iss: ISSUER, aud: AUDIENCE, exp: Math.floor(Date.now() / 1000) + 600, ...claims };
      const signed = `${encode({ alg, kid, ...header })}.${encode(payload)}`;
      const signature = sign("sha256", Buffer.from(signed), { key: privateKey, dsaEncoding: "ieee-p1363" });
      return `${signed}.${signature.toString("base64url")}`;
    },
  };
}

export const keySetOf = (...signers) => JSON.stringify({ keys: signers.map(({ jwk }) => jwk) });
