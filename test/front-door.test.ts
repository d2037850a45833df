// Holds the records and the output that the README and the concepts page show to what the product really does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runMain } from "../packages/cli/test/run-cli.js";
import { blocksOf, ROOT } from "./support/pages.js";

test.each(["README.md", "docs/concepts.md"])("the record in %s is one of the example trail's", (page) => {
  const lines = readFileSync(join(ROOT, "examples/trails/intact.jsonl"), "utf8").trimEnd().split("\n");
  const shown = blocksOf(page).find(({ language }) => language === "json");
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(JSON.parse(shown.code));
});

test.each(["intact", "edited"])("the README shows the real output for the %s trail", async (name) => {
  const trail = `examples/trails/${name}.jsonl`;
  const blocks = blocksOf("README.md");
  const shown = blocks[blocks.findIndex(({ code }) => code.startsWith(`audit-record verify ${trail}`)) + 1];
  const { stdout } = await runMain(["verify", trail], { cwd: ROOT });
  for (const piece of shown.code.split("…")) expect(stdout).toContain(piece.trim());
});
