// Ed25519 signatures on which verifiers are known to differ. Whoever holds a key can make any of them.
import { createHash } from "node:crypto";
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, numberToBytesLE } from "@noble/curves/utils.js";

const { Point } = ed25519;
const ORDER = Point.Fn.ORDER;
const PRIME = Point.Fp.ORDER;
const OF_ORDER_8 = Point.fromHex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a");
const SECRET = 0x1234_5678_9abc_def0n;

const KEY = Point.BASE.multiply(SECRET);
const R = Point.BASE.multiply(7n);
const littleEndian = (number) => numberToBytesLE(number, 32);
// The neutral point, written with y = p + 1 and with the sign bit of x = 0 set.
const NEUTRAL_RESPELLED = [littleEndian(PRIME + 1n), littleEndian(1n + 2n ** 255n)];

/** For a message, each case's name, public key and signature. */
export function signatureCases(message) {
  const signed = (name, publicKey, encodedR, { secret = SECRET, nonce = 7n, addToS = 0n } = {}) => {
    const k = bytesToNumberLE(createHash("sha512").update(encodedR).update(publicKey).update(message).digest()) % ORDER;
    const signature = Buffer.concat([encodedR, littleEndian(((nonce + k * secret) % ORDER) + addToS)]);
    return { name, publicKey, signature };
  };
  return [
    signed("honest", KEY.toBytes(), R.toBytes()),
    signed("a wrong S", KEY.toBytes(), R.toBytes(), { addToS: 1n }),
    signed("an S that is not reduced", KEY.toBytes(), R.toBytes(), { addToS: ORDER }),
    signed("a torsion point in R", KEY.toBytes(), R.add(OF_ORDER_8).toBytes()),
    signed("a torsion point in the key", KEY.add(OF_ORDER_8).toBytes(), R.toBytes()),
    signed("a neutral R", KEY.toBytes(), Point.ZERO.toBytes(), { nonce: 0n }),
    signed("a key of order 8", OF_ORDER_8.toBytes(), R.toBytes(), { secret: 0n }),
    signed("a key that is no point", littleEndian(2n), R.toBytes()),
    ...NEUTRAL_RESPELLED.flatMap((neutral, index) => [
      signed(`respelled R ${index + 1}`, KEY.toBytes(), neutral, { nonce: 0n }),
      signed(`respelled key ${index + 1}`, neutral, R.toBytes(), { secret: 0n }),
    ]),
  ];
}
