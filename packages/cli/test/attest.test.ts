import { verify } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runMain, scratchDirectory } from "./run-cli.js";

const DRAFT = { version: "2", id: "a", publisher: "P", clearance: "internal", netAllowedHosts: ["https://a.example"] };

async function publisher(draft = DRAFT) {
  const cwd = scratchDirectory();
  const attest = (line, input) => runMain(["attest", ...line.split(" ")], { cwd, input });
  const key = JSON.parse((await attest("keygen --key-id k --clearance internal --out k.pem")).stdout);
  const scheme = { name: "s", levels: [{ name: "internal", rank: 1 }] };
  writeFileSync(join(cwd, "roots.json"), JSON.stringify({ scheme, keys: [{ ...key, notAfter: "2999-01-01" }] }));
  writeFileSync(join(cwd, "draft.json"), JSON.stringify(draft));
  return { cwd, attest };
}

test("a publisher signs ATSA's bytes, and a host judges the document", async () => {
  const { cwd, attest } = await publisher({ ...DRAFT, note: "x" });
  const signing = await attest("sign draft.json --signing-key k.pem --key-id k --out doc.json");
  expect(signing).toMatchObject({ status: 0, stderr: expect.stringMatching(/"note".*not signed/) });
  const { signature } = JSON.parse(readFileSync(join(cwd, "doc.json"), "utf8"));
  const body =
    '{"capabilities":["mcp-server"],"clearance":"internal","id":"a","netAllowedHosts":["https://a.example"],"publisher":"P","signerKeyId":"k","v":"1.0","version":"2"}';
  expect(verify(null, Buffer.from(body), readFileSync(join(cwd, "k.pem")), Buffer.from(signature, "base64"))).toBe(
    true,
  );

  const check = async (rest, input) => {
    const { status, stdout } = await attest(
      `check --trust-root roots.json --required-clearance internal --json ${rest}`,
      input,
    );
    const { admitted, reason } = JSON.parse(stdout || "{}");
    return [status, admitted, reason];
  };
  expect(await check("doc.json --origin https://a.example/mcp")).toEqual([0, true, null]);
  expect(await check("doc.json")).toEqual([1, false, "host_not_bound"]);
  expect(await check("doc.json --now 2999-01-01")).toEqual([1, false, "signer_expired"]);
  expect(await check("-", "<html>")).toEqual([1, false, "not_mcp_server"]);
  for (const rest of ["missing.json", "doc.json --origin a.example", "doc.json --now soon"]) {
    expect(await check(rest)).toEqual([2, undefined, undefined]);
  }
});

test("a private key is kept private, and is never overwritten", async () => {
  const { cwd, attest } = await publisher();
  const key = readFileSync(join(cwd, "k.pem"), "utf8");
  expect(statSync(join(cwd, "k.pem")).mode & 0o077).toBe(0);
  expect((await attest("keygen --key-id k --out k.pem")).status).toBe(2);
  await attest("keygen --key-id other --out other.pem");
  expect((await attest("sign draft.json --signing-key other.pem --key-id other --out k.pem")).status).toBe(2);
  expect(readFileSync(join(cwd, "k.pem"), "utf8")).toBe(key);
});

test.each([
  [{ ...DRAFT, publisher: undefined }, "k.pem", /draft.json:1:1: .*"publisher" is missing/],
  [{ ...DRAFT, netAllowedHosts: ["a.example"] }, "k.pem", /netAllowedHosts\/0: .*https:/],
  [DRAFT, "roots.json", /not an unencrypted Ed25519/],
])("signing refuses mistake %#", async (draft, key, message) => {
  const { attest } = await publisher(draft);
  const result = await attest(`sign draft.json --signing-key ${key} --key-id k`);
  expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});
