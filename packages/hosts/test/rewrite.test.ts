import fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { describe, expect, test } from "vitest";
import { parseConfiguration } from "../src/configuration.js";
import { unwrapText, wrapText } from "../src/rewrite.js";
import { CODEX, CODEX_INHERITED, DESKTOP, LAUNCHER, VS_CODE } from "./samples.js";

const wrap = (file, text, settings = {}) =>
  wrapText(parseConfiguration(file, text), { launcher: LAUNCHER, ...settings });
const unwrap = (file, text, backup?) =>
  unwrapText(parseConfiguration(file, text), backup && parseConfiguration(file, backup)).text;
const toml = (text) => getStaticTOMLValue(parseTOML(text, { tomlVersion: "1.0" }));
const proxy = (name, ...rest) => [LAUNCHER.script, "proxy", "--server", name, ...rest];
const withServer = (entry) => JSON.stringify({ mcpServers: { s: entry } });
const command = LAUNCHER.node;

const SAMPLES = [
  ["desktop.json", DESKTOP],
  ["mcp.json", VS_CODE],
  ["config.toml", CODEX],
  ["inherited.toml", CODEX_INHERITED],
];
const SAVED_AS = { plain: (text) => text, "CRLF and BOM": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}` };

describe.each(SAMPLES)("%s", (file, sample) => {
  test.each(Object.keys(SAVED_AS))("%s: wraps every server once, and unwraps to the same bytes", (form) => {
    const original = SAVED_AS[form](sample);
    const { text, changes } = wrap(file, original, { flags: ["--store", "/trail"] });
    expect(new Set(changes.map(({ action }) => action))).toEqual(new Set(["wrapped"]));
    expect(JSON.stringify(changes)).not.toContain("SECRET");
    expect(text).toBe(SAVED_AS[form](wrap(file, sample, { flags: ["--store", "/trail"] }).text));
    expect(wrap(file, text).text).toBe(text);
    expect(wrap(file, text, { flags: ["--store", "/trail"] }).text).toBe(text);
    const updated = wrap(file, text, { flags: ["--no-journal"] }).text;
    expect(updated).toBe(wrap(file, original, { flags: ["--no-journal"] }).text);
    expect(unwrap(file, updated, original)).toBe(original);
  });
});

test("a JSON entry keeps its comments, layout and variables", () => {
  const start = (name) => `"${LAUNCHER.script}", "proxy", "--server", "${name}"`;
  const expected = VS_CODE.replace('"npx"', '"/opt/node"')
    .replace('"-y"', `${start("files")}, "--", "npx", "-y"`)
    .replace('"http"', '"stdio"')
    .replace('"X-Key"', '"AUDIT_RECORD_HEADER_X_KEY"')
    .replace('"headers"', '"env"')
    .replace(
      /"url": (".*"),/,
      `"command": "/opt/node",\n\t\t\t"args": [${start("crm")}, "--url", $1, "--header-env", "X-Key=AUDIT_RECORD_HEADER_X_KEY"],`,
    );
  expect(wrap("mcp.json", VS_CODE).text).toBe(expected);
});

test("plain JSON stays plain, and headers get variables of their own", () => {
  const { mcpServers, projects } = JSON.parse(wrap("a.json", DESKTOP).text);
  expect(mcpServers.bare).toEqual({ command, args: proxy("bare", "--", "uvx") });
  expect(mcpServers["-odd name"].args).toEqual([LAUNCHER.script, "proxy", "--server=-odd name", "--", "/bin/odd"]);
  expect(projects["/work"].mcpServers.files.args).toEqual(proxy("files", "--", "db", "--password=SECRET"));
  expect(mcpServers.crm.env).toEqual({
    AUDIT_RECORD_HEADER_AUTHORIZATION: "Bearer SECRET",
    AUDIT_RECORD_HEADER_X_A_B: "1",
    AUDIT_RECORD_HEADER_X_A_B_: "2",
    KEPT: "1",
  });
});

test("every spelling of TOML gives what Codex accepts beside a command", () => {
  const header = (name, variable = `AUDIT_RECORD_HEADER_${name}`) => ["--header-env", `${name}=${variable}`];
  const url = (name) => proxy(name, "--url", `https://${name}.example/mcp`);
  expect(toml(wrap("c.toml", CODEX).text).mcp_servers).toEqual({
    dotted: { command, args: proxy("dotted", "--", "uvx"), env: { TOKEN: "SECRET" } },
    inline: { command, args: proxy("inline", "--", "uvx", "time") },
    web: {
      command,
      args: [...url("web"), ...header("X-Key", "AUDIT_RECORD_HEADER_X_KEY")],
      env: { AUDIT_RECORD_HEADER_X_KEY: "SECRET" },
    },
    dots: {
      command,
      args: [...url("dots"), ...header("A"), ...header("B")],
      env: { AUDIT_RECORD_HEADER_A: "SECRET", AUDIT_RECORD_HEADER_B: "SECRET" },
    },
    "my.files": { command, args: proxy("my.files", "--", "C:\\tools\\npx.cmd", "-y", "server-filesystem") },
    crm: {
      command,
      args: [...url("crm"), ...header("X-Region", "AUDIT_RECORD_HEADER_X_REGION"), "--bearer-env", "CRM_TOKEN"],
      env: { AUDIT_RECORD_HEADER_X_REGION: "SECRET" },
      env_vars: ["CRM_TOKEN"],
      tool_timeout_sec: 20,
    },
  });
  expect(toml(wrap("c.toml", CODEX_INHERITED).text).mcp_servers).toEqual({
    a: { command, args: [...url("a"), ...header("X-Key", "KEY")], env_vars: ["KEY"] },
    b: {
      command,
      args: [...url("b"), ...header("X-One", "ONE"), ...header("X-Two", "TWO"), "--bearer-env", "TOKEN"],
      env_vars: ["TOKEN", "ONE", "TWO"],
    },
    c: { command, args: [...url("c"), ...header("A", "A"), ...header("B", "B")], env_vars: ["A", "B"] },
  });
});

describe("unwrapping", () => {
  test("needs no backup", () => {
    expect(unwrap("mcp.json", wrap("mcp.json", VS_CODE).text)).toBe(VS_CODE);
    expect(unwrap("c.toml", wrap("c.toml", CODEX).text)).toBe(CODEX);
    const expected = toml(CODEX_INHERITED.replace("http_headers = {}", ""));
    expect(toml(unwrap("c.toml", wrap("c.toml", CODEX_INHERITED).text))).toEqual(expected);
  });

  test.each([
    ["mcp.json", VS_CODE, '"-y"', '"--yes", "--quiet"'],
    ["mcp.json", VS_CODE, '"npx"', '"bunx"'],
    ["mcp.json", VS_CODE, "input:key", "input:other"],
    ["mcp.json", VS_CODE, "CRM_HOST", "NEW_HOST"],
    ["mcp.json", VS_CODE, "// production", "// staging"],
    ["mcp.json", VS_CODE, '"servers": {', '"servers": { "new": { "command": "x" },'],
    ["a.json", DESKTOP.replace(/.*KEPT.*\n/, ""), '"globalShortcut": ""', '"globalShortcut": "F1"'],
    ["c.toml", CODEX, "CRM_TOKEN", "NEW_TOKEN"],
    ["c.toml", CODEX, "= 20", "= 20\nenabled = false"],
  ])("keeps an edit made in between (%#)", (file, original, from, to) => {
    const edited = wrap(file, original).text.replaceAll(from, to);
    expect(unwrap(file, edited, original)).toBe(original.replaceAll(from, to));
  });

  test("works after the host has written the file in its own layout", () => {
    const rewritten = JSON.stringify(JSON.parse(wrap("a.json", DESKTOP).text), null, 2);
    expect(JSON.parse(unwrap("a.json", rewritten, DESKTOP))).toEqual(JSON.parse(DESKTOP));
  });

  test("never turns a variable that was added for the proxy into a header", () => {
    const edited = wrap("mcp.json", VS_CODE).text.replace('"env": {', '"env": { "AUDIT_RECORD_PGPASSWORD": "pw",');
    const { headers, env } = parseJsonc(unwrap("mcp.json", edited, VS_CODE)).servers.crm;
    expect([Object.keys(headers), env]).toEqual([["X-Key"], { AUDIT_RECORD_PGPASSWORD: "pw" }]);
  });

  test("gives back any JSON entry in any indentation", () => {
    const word = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("--", "--url", "proxy", "--server"));
    const entry = fc.oneof(
      fc.record({ command: fc.constant("x"), args: fc.array(word, { minLength: 1 }) }, { requiredKeys: ["command"] }),
      fc.record({
        headers: fc.dictionary(fc.stringMatching(/^X-[a-z_-]+$/), fc.stringMatching(/^\S+$/)),
        url: fc.constant("http://localhost"),
      }),
    );
    const servers = fc.dictionary(fc.oneof(fc.stringMatching(/^\S+$/), fc.constantFrom("--", "--url")), entry, {
      minKeys: 1,
      maxKeys: 3,
    });
    const property = fc.property(servers, fc.constantFrom("", "\t", "   "), (mcpServers, indent) => {
      const original = JSON.stringify({ mcpServers }, null, indent);
      const { text } = wrap("a.json", original);
      for (const server of Object.values(JSON.parse(text).mcpServers)) expect(server.command).toBe(command);
      expect(unwrap("a.json", text)).toBe(original);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

test("a server that is added later gets the flags of the others", () => {
  const { text } = wrap("a.json", withServer({ command: "x" }), { flags: ["--store", "/trail"] });
  const added = wrap("a.json", text.replace('{"s"', '{"t":{"command":"y"},"s"'), { defaultFlags: ["--no-journal"] });
  expect(JSON.parse(added.text).mcpServers.t.args).toEqual(proxy("t", "--store", "/trail", "--", "y"));
});

const headers = { A: "b" };
test.each([
  [{ type: "sse", url: "https://a.example/events", headers }, "legacy SSE"],
  [{ url: "https://a.example/sse", headers }, "legacy SSE"],
  [{ type: "ws", url: "wss://a.example", headers }, "neither stdio"],
  [{ url: "unix:///tmp/a.sock" }, "neither http"],
  [{ url: "https://a.example/mcp", headers, oauth: { clientId: "x" } }, "signs in"],
  [{ url: "https://a.example/mcp", headersHelper: "get-token" }, "runs a program"],
  [{ url: "https://a.example/mcp" }, "may sign in"],
  [{ url: "https://me:SECRET@a.example/mcp", headers }, "list of processes"],
  [{ url: "https://a.example/mcp?key=SECRET", headers }, "list of processes"],
  [{ url: "https://a.example/mcp", headers: { A: 1 } }, "one string"],
  [{ url: "https://a.example/mcp", headers: { A: "" } }, "is empty"],
  [{ url: "https://a.example/mcp", headers: { Host: "SECRET" } }, "would refuse its headers"],
  [{ url: "https://a.example/mcp", headers: { Accept: "application/json" } }, "may sign in"],
  [{ command: "x", sandboxEnabled: true }, "sandbox"],
  [{ command: "npx -y server --key SECRET" }, "hold arguments"],
  [{ command: "x", args: "-y" }, "not a list"],
  [{ command: "x", url: "https://a.example" }, "both"],
  [{ command: "audit-record", args: ["proxy", "--", "x"] }, "by hand"],
  [{ command: "npx", args: ["-y", "@audit-record/cli@1", "proxy", "--", "x"] }, "by hand"],
  [{}, "neither a command"],
  [null, "not an object"],
])("leaves %j alone", (entry, reason) => {
  const original = withServer(entry);
  const { text, changes } = wrap("a.json", original);
  expect(changes).toMatchObject([{ action: "left alone", reason: expect.stringContaining(reason) }]);
  expect(JSON.stringify(changes)).not.toContain("SECRET");
  expect([text, unwrap("a.json", text)]).toEqual([original, original]);
});

test.each([
  [{ command: "C:\\Program Files\\nodejs\\node.exe" }, {}, "wrapped"],
  [{ url: "https://a.example/mcp" }, { include: ["s"] }, "wrapped"],
  [{ url: "https://a.example/sse" }, { include: ["s"] }, "left alone"],
  [{ command: "x" }, { skip: ["s"] }, "left alone"],
])("%j with %j is %s", (entry, settings, action) => {
  expect(wrap("a.json", withServer(entry), settings).changes).toMatchObject([{ action }]);
});

test.each([
  ["a.json", '{\n  "a": "SECRET"\n  "b": 1 }', "a.json, line 3, column 3: not valid JSON: comma expected."],
  ["a.toml", '[a]\nkey = "SECRET\n', /^a.toml, line 2, column \d+: not valid TOML: [a-z ]+\.$/],
  ["a.json", '{ "servers": [] }', 'a.json, line 1, column 14: "servers" must hold servers by name.'],
  ["a.json", "[".repeat(100_000), "nested too deeply"],
])("a fault in %s is named (%#)", (file, text, message) => {
  expect(() => parseConfiguration(file, text)).toThrow(message);
});
