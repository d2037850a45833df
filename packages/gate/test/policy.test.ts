import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isRuntimeSecurity } from "@audit-record/ext-runtime-security";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { decideByRules, loadPolicy } from "../src/index.js";
import schema from "../src/policy/policy.schema.json" with { type: "json" };

const BASE = { id: "example.org/agents@1", mode: "enforce" };
const KEY = { id: "k", publicKey: `${"A".repeat(43)}=`, approvedClearances: ["internal"] };
const ROOT = { scheme: { name: "s", levels: [{ name: "internal", rank: 1 }] }, keys: [KEY] };
const ATTESTED = { ...BASE, attestation: { trustRoot: "../roots.json", requiredClearance: "internal" } };

function saved(policy, root = ROOT) {
  const directory = mkdtempSync(join(tmpdir(), "policy-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  mkdirSync(join(directory, "etc"));
  writeFileSync(join(directory, "roots.json"), JSON.stringify(root));
  const path = join(directory, "etc/policy.json");
  writeFileSync(path, typeof policy === "string" || Buffer.isBuffer(policy) ? policy : JSON.stringify(policy));
  return path;
}

describe("the policy file", () => {
  test("gets its defaults, even with a byte order mark and CRLF", async () => {
    expect(await loadPolicy(saved(`\ufeff${JSON.stringify({ $schema: "x", ...BASE })}\r\n`))).toEqual({
      ...BASE,
      rules: [],
      default: "allow",
      holdSeconds: 50,
      maxHeld: 100,
      maxMessageBytes: 16 * 1024 * 1024,
      pins: "off",
    });
  });

  test("names files relative to itself", async () => {
    const path = saved({ ...BASE, attestation: { ...ATTESTED.attestation, document: "policy.json" } });
    expect((await loadPolicy(path)).attestation).toMatchObject({ trustRoot: ROOT, document: path });
  });

  test("the example loads", async () => {
    const policy = await loadPolicy(fileURLToPath(new URL("../../../examples/policy.json", import.meta.url)));
    expect(decideByRules(policy, { tool: "write_file", principal: "ci-7", server: "files" })).toEqual({
      decision: "hold",
      rule: 1,
    });
  });

  test.each([
    ['{"id": "a/b@1",\n "mode": "enforce",\n "rule": []}', /:3:2: \/rule: .*unknown.*rules, default/],
    ['{"id": "a/b@1",\n "mode": "enforce",\n "mode": "watch"}', /:3:2: \/mode: .*twice.*Remove one/],
    ['{"id": "a/b@1",\n "mode": "enforce",\n}', /:3:1: .*trailing commas/],
    [{ id: "a/b@1" }, /"mode" is missing.*"watch", "enforce"/],
    [{ ...BASE, id: "agents" }, /\/id: .*<scope>\/<name>@<revision>/],
    [{ ...BASE, rules: [{ tool: "x", decision: "block" }] }, /\/rules\/0\/decision: .*"allow", "deny", "hold"/],
    [{ ...BASE, rules: [{ tools: "x", decision: "allow" }] }, /\/rules\/0\/tools: .*tool, principal/],
    [{ ...BASE, rules: [{ tool: ["x"], decision: "deny" }] }, /\/rules\/0\/tool: .*must be string/],
    [{ ...BASE, rules: [{ tool: "x ", decision: "deny" }] }, /\/rules\/0\/tool: .*no spaces around/],
    [{ ...BASE, holdSeconds: 1e12 }, /\/holdSeconds: .*604800/],
    ['{"id":"a/b@1","mode":"watch","__proto__":{}}', /"__proto__" is unknown/],
    [{ ...BASE, "\u001b[2J": 1 }, /\/\\u001b\[2J: /],
    ["[]", /must be object/],
    ["", /not JSON/],
    [Buffer.from(`\ufeff${JSON.stringify(BASE)}`, "utf16le"), /Save it as UTF-8/],
    [{ ...BASE, attestation: { trustRoot: "no.json", requiredClearance: "a" } }, /\/attestation\/trustRoot: .*no such/],
    [{ ...BASE, attestation: { trustRoot: "../roots.json", requiredClearance: "a" } }, /no level "a".*"internal"/],
  ])("mistake %# is named with its place and remedy", async (policy, message) => {
    const path = saved(policy);
    const error = await loadPolicy(path).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "invalid-policy", message: expect.stringMatching(message) });
    expect(error.message).toContain(path);
  });

  test.each([
    [[{ ...KEY, notafter: "2020-01-01" }], /\/keys\/0\/notafter: .*notAfter/],
    [[{ ...KEY, notAfter: "2030-01-01T00:00:00" }], /with its zone/],
    [[{ ...KEY, publicKey: "abc" }], /32 bytes/],
    [[KEY, KEY], /\/keys\/1: .*also called "k"/],
  ])("mistake %# in the trust root is named", async (keys, message) => {
    await expect(loadPolicy(saved(ATTESTED, { ...ROOT, keys }))).rejects.toThrow(message);
  });

  test("the schema is valid, and each id that it accepts is a policy_id", () => {
    const isValid = new Ajv2020().compile(schema);
    const part = fc.string({ unit: fc.constantFrom(..."aaaaaaaa/@ \u0001\u0301"), maxLength: 3 });
    const ids = fc.sample(fc.tuple(part, part, part), { seed: 17, numRuns: 500 }).map(([a, b, c]) => `${a}/${b}@${c}`);
    const accepted = ids.filter((id) => isValid({ ...BASE, id }));
    const data = { drift_status: "none", severity: "info", quarantine_decision: "release" };
    expect(accepted.length).toBeGreaterThan(20);
    expect(accepted.filter((policy_id) => !isRuntimeSecurity({ ...data, policy_id }))).toEqual([]);
  });
});

describe("rules", () => {
  const decide = (rules, tool, { fallback = "allow", principal = "ci-7", server = "files" } = {}) =>
    decideByRules({ rules, default: fallback }, { tool, principal, server });

  test("the first rule whose globs all match decides", () => {
    const rules = [
      { tool: "write_*", principal: "admin", decision: "allow" },
      { tool: "write_*", server: "fi*", decision: "hold" },
      { tool: "write_*", decision: "deny" },
    ];
    expect(decide(rules, "write_a", { principal: "admin" })).toEqual({ decision: "allow", rule: 0 });
    expect(decide(rules, "write_a", { principal: "Admin" })).toEqual({ decision: "hold", rule: 1 });
    expect(decide(rules, "write_a", { server: "mail" })).toEqual({ decision: "deny", rule: 2 });
    expect(decide(rules, "rewrite_a")).toEqual({ decision: "allow", rule: null });
  });

  test("a glob means what the regular expression does", () => {
    const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
    const agrees = fc.property(text("ab.**"), text("ab."), (tool, name) => {
      const pattern = new RegExp(`^${tool.replaceAll(".", "\\.").replaceAll("*", ".*")}$`);
      expect(decide([{ tool, decision: "deny" }], name).decision === "deny").toBe(pattern.test(name));
    });
    fc.assert(agrees, { seed: 17, numRuns: 2000 });
  });

  test("a glob that would make a regular expression backtrack for ever ends", () => {
    expect(decide([{ tool: `${"*a".repeat(200)}*b`, decision: "deny" }], "a".repeat(1000)).rule).toBeNull();
  });

  test.each(["Disk_x", " disk_x", "di\u017f\u212a_x", "d\u0131sk_x", "D\u0130SK_x", "\uff44isk_x", "di\u200bsk_x"])(
    "%j neither escapes a denial nor earns an allowance",
    (name) => {
      expect(decide([{ tool: "disk_*", decision: "deny" }], name).decision).toBe("deny");
      expect(decide([{ tool: "disk_*", decision: "allow" }], name, { fallback: "deny" }).decision).toBe("deny");
    },
  );

  test("a glob saved in decomposed form still denies", () => {
    expect(decide([{ principal: "jose\u0301", decision: "deny" }], "x", { principal: "jos\u00e9" }).rule).toBe(0);
  });
});
