// Runs the manual. A block marked `no-run` is left out, and one marked `exit=N` must end so.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { CLI, scratchDirectory } from "../packages/cli/test/run-cli.js";
import { blocksOf, PAGES, ROOT } from "./support/pages.js";

const COMPILER_OPTIONS = {
  strict: true,
  skipLibCheck: true,
  module: ts.ModuleKind.NodeNext,
  types: ["node"],
  typeRoots: [join(ROOT, "node_modules/@types")],
};
const isRunnable = ({ language, marks }) => ["sh", "js", "ts"].includes(language) && !marks.includes("no-run");

function readersDirectory() {
  const directory = scratchDirectory();
  cpSync(join(ROOT, "examples"), join(directory, "examples"), {
    recursive: true,
    filter: (path) => !path.endsWith("node_modules"),
  });
  symlinkSync(join(ROOT, "examples/node_modules"), join(directory, "node_modules"));
  mkdirSync(join(directory, ".bin"));
  writeFileSync(join(directory, ".bin/audit-record"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
    mode: 0o755,
  });
  return directory;
}

function commandFor({ language, code, line }, directory) {
  if (language === "sh") return ["bash", "-e", "-o", "pipefail", "-c", code];
  const file = join(directory, `line-${line}.m${language}`);
  writeFileSync(file, code);
  if (language === "ts") {
    const program = ts.createProgram([file], COMPILER_OPTIONS);
    const problems = ts
      .getPreEmitDiagnostics(program)
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "));
    expect(problems, `line ${line}`).toEqual([]);
    program.emit();
  }
  return [process.execPath, file.replace(/ts$/, "js")];
}

test.each(PAGES.filter((page) => blocksOf(page).some(isRunnable)))("the samples of %s run", (page) => {
  const cwd = readersDirectory();
  const env = {
    ...process.env,
    PATH: join(cwd, ".bin") + delimiter + process.env.PATH,
    XDG_STATE_HOME: join(cwd, ".state"),
  };
  for (const block of blocksOf(page).filter(isRunnable)) {
    const [command, ...args] = commandFor(block, cwd);
    const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, input: "", encoding: "utf8" });
    const expected = Number(/exit=(\d+)/.exec(block.marks)?.[1] ?? 0);
    expect(status, `${page}:${block.line}\n${stdout}${stderr}`).toBe(expected);
  }
});

describe("links", () => {
  const prose = (path) => readFileSync(path, "utf8").replace(/^```[\s\S]*?^```$/gm, "");
  const anchorsOf = (path) =>
    [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

  test.each(PAGES)("those of %s lead somewhere", (page) => {
    const source = join(ROOT, page);
    const links = [...prose(source).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)];
    const broken = links.filter(([, path, anchor]) => {
      const target = path === "" ? source : join(dirname(source), path);
      return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  test("the README has one to every page of the manual", () => {
    const readme = prose(join(ROOT, "README.md"));
    expect(PAGES.filter((page) => /^docs\/[^/]+$/.test(page) && !readme.includes(`(${page})`))).toEqual([]);
  });
});

test("every finding code is explained", async () => {
  const { FINDING_CODES } = await import("../packages/core/src/findings.js");
  const page = readFileSync(join(ROOT, "docs/findings.md"), "utf8");
  expect(Object.keys(FINDING_CODES).filter((code) => !page.includes(`\n| \`${code}\` |`))).toEqual([]);
});
