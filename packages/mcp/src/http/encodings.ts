// The content codings that the proxy can see through.
import type { Transform } from "node:stream";
import * as zlib from "node:zlib";

interface Coding {
  decode(bytes: Buffer, options: { maxOutputLength: number; info: true }): unknown;
  createDecoder(): Transform;
}

const GZIP: Coding = { decode: zlib.gunzipSync, createDecoder: zlib.createGunzip };

/** Each coding by its lower-case name. */
export const CODINGS: ReadonlyMap<string, Coding> = new Map([
  ["gzip", GZIP],
  ["x-gzip", GZIP],
  ["deflate", { decode: zlib.inflateSync, createDecoder: zlib.createInflate }],
  ["br", { decode: zlib.brotliDecompressSync, createDecoder: zlib.createBrotliDecompress }],
]);

/** The name of the coding that a `Content-Encoding` header gives, or undefined if the body is not encoded. */
export function codingName(header: string | undefined): string | undefined {
  const name = header?.toLowerCase();
  return name === "" || name === "identity" ? undefined : name;
}

/** An `Accept-Encoding` header without the codings in which the proxy could not read an answer. */
export function withReadableCodings(header: string): string {
  const readable = header.split(",").filter((item) => {
    const name = item.replace(/;.*/, "").trim().toLowerCase();
    return name === "identity" || CODINGS.has(name);
  });
  return readable.join(",").trim() || "identity";
}
