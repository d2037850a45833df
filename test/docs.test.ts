// Checks the manual's links and lists. samples.slow.test.ts runs its code.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { PAGES, ROOT } from "./support/pages.js";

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
