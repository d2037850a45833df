import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateKeyPair } from "@audit-record/checkpoint";
import { onTestFinished } from "vitest";
import { referenceRoot, signed } from "../../checkpoint/test/reference.js";
import { referenceConsistency, referenceWitness } from "../../checkpoint/test/witness-reference.js";
import { startWitness } from "../src/index.js";

export const ORIGIN = "example.org/trail";
export const log = generateKeyPair(ORIGIN);

/** A history of some size. Those of different branches share only their first two leaves. */
export const history = (size, branch = "main") =>
  Array.from({ length: size }, (_, index) => `${index < 2 ? "shared" : branch} ${index}`);

export const checkpointOf = (leaves, key = log, origin = ORIGIN) =>
  signed(`${origin}\n${leaves.length}\n${referenceRoot(leaves)}\n`, key.signingKey);

export const requestFor = (old, leaves, proof = referenceConsistency(old, leaves)) =>
  `old ${old}\n${proof.map((hash) => `${hash}\n`).join("")}\n${checkpointOf(leaves)}`;

export const add = (url, body) => answerOf(fetch(`${url}/add-checkpoint`, { method: "POST", body }));

export const latest = (url, origin = ORIGIN) =>
  answerOf(fetch(`${url}/${createHash("sha256").update(origin).digest("hex")}/checkpoint`));

export function scratch() {
  const directory = mkdtempSync(join(tmpdir(), "audit-record-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export async function start({
  key = referenceWitness("witness.example"),
  stateDirectory = scratch(),
  ...options
} = {}) {
  const witness = await startWitness({
    signingKey: key.signingKey,
    logs: [log.verifierKey],
    stateDirectory,
    ...options,
  });
  onTestFinished(() => witness.close());
  return { ...witness, key, stateDirectory };
}

async function answerOf(request) {
  const response = await request;
  return { status: response.status, body: await response.text(), type: response.headers.get("content-type") };
}
