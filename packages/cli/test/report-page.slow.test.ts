import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CLI } from "./run-cli.js";
import { launchChromium, skipWithoutChromium } from "./support/browser.js";
import { edited, makeRecords, manifestFor, purpose, workspace } from "./support/sample-trail.js";

const RECORDS = makeRecords(10, (position) =>
  position % 4 === 0 ? { principal_id: "bob", tool_name: "export", outcome: "denied" } : {},
);

describe.skipIf(skipWithoutChromium())("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Opens the report with its security policy off, so that only the page's own escaping is tested. */
  async function open(space, ...args) {
    const { status } = await space.run("verify", ...args, "--html", "report.html");
    const page = await browser.newPage({ bypassCSP: true, offline: true });
    onTestFinished(() => page.close());
    const url = pathToFileURL(space.path("report.html")).href;
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(url);
    expect(requests).toEqual([url]);
    const texts = (selector) => page.locator(selector).allTextContents();
    return {
      status,
      page,
      texts,
      text: (selector) => page.locator(selector).textContent(),
      blocks: () => page.$$eval("#chain .block rect[rx]", (all) => all.map((each) => each.classList[0][0]).join("")),
    };
  }

  function openTrail(records, ...args) {
    const space = workspace();
    space.write("trail", records);
    return open(space, "trail", ...args);
  }

  test("a passing report has the verdict, chain, activity, counts, manifest and a command that works", async () => {
    const space = workspace();
    const key = await space.keygen();
    space.write("manifest", manifestFor("sha-256"));
    space.write("it's a trail", RECORDS.slice(0, 6));
    await space.run("checkpoint", "it's a trail", "--signing-key", "key", "--first", "--out", "six");
    space.write("it's a trail", RECORDS);
    const { status, text, texts, blocks } = await open(
      space,
      "it's a trail",
      "--manifest",
      "manifest",
      "--checkpoint",
      "six",
      "--key",
      key,
    );

    expect(status).toBe(0);
    expect(await text("#verdict")).toMatch(/^Passed.*partly anchored/);
    expect(await text("#proven")).toContain("6 records are unchanged");
    expect(await text("#limits")).toContain("the other 4 records");
    expect(await blocks()).toBe("aaaaaallll");
    expect((await texts("#activity .bar title")).filter((title) => title.endsWith(": 1 call"))).toHaveLength(10);
    const counts = (id) => texts(`#${id} tbody td:not(:last-child)`);
    expect(await counts("by-principal")).toEqual(["alice", "8", "bob", "2"]);
    expect(await counts("by-tool")).toEqual(["search", "8", "export", "2"]);
    expect(await texts("#by-outcome td.number")).toEqual(["8", "0", "2", "0"]);
    expect(await text("#manifest")).toContain("write-once media");
    const command = (await text("#reproduce pre")).replace("audit-record", `"${process.execPath}" "${CLI}"`);
    expect(execFileSync("sh", ["-c", command], { cwd: space.cwd, encoding: "utf8" })).toMatch(/^PASS.*6 of 10/s);
  });

  test("a failing report claims nothing, and shows each break among its neighbours", async () => {
    const { status, text, texts, blocks } = await openTrail(edited(RECORDS, 3).toSpliced(6, 1));
    expect(status).toBe(1);
    expect(await text("#verdict")).toMatch(/^Failed.*first break is at record 3/);
    expect(await text("#proven li:first-child")).toMatch(/^Nothing/);
    expect(await blocks()).toBe("llblllbll");
    expect(await texts("#finding-hash-mismatch td:last-child")).toEqual(["e2", "e3", "e4"]);
    expect(await texts("#finding-broken-link td:last-child")).toEqual(["e6", "e8", "e9"]);
  });

  test("segments are drawn, and a head anchors only its own", async () => {
    const second = makeRecords(4, (position) => ({ event_id: `f${position}` }));
    const { text, texts, blocks } = await openTrail(
      [...RECORDS.slice(0, 3), ...second],
      "--allow-segments",
      "--head",
      second[1].event_hash,
    );
    expect(await blocks()).toBe("lllaall");
    expect(await texts("#chain rect.start")).toHaveLength(2);
    expect(await text("#limits")).toContain("the 2 segments");
  });

  test.each([
    ["no anchor", RECORDS, [], /^Passed.*Not anchored/],
    ["no records", [], [], /^Failed.*no records/],
    ["a cut tail", RECORDS.slice(0, 9), ["--head", RECORDS[9].event_hash], /^Failed.*missing/],
    ["an invalid record", makeRecords(2, () => ({ outcome: "maybe" })), [], /^Failed: the chain is unbroken/],
    [
      "an invalid record let pass",
      makeRecords(2, () => ({ outcome: "maybe" })),
      ["--integrity-only"],
      /^Passed.*does not conform/,
    ],
    [
      "lost events",
      makeRecords(1, () => ({ event_type: "audit_gap", outcome: "error" })),
      [],
      /^Passed.*may not be the whole trail/,
    ],
  ])("the verdict on a trail with %s says so", async (_, records, args, verdict) => {
    expect(await (await openTrail(records, ...args)).text("#verdict")).toMatch(verdict);
  });

  test("only a pass under a checkpoint is green", async () => {
    const space = workspace();
    const key = await space.keygen();
    space.write("trail", RECORDS);
    await space.run("checkpoint", "trail", "--signing-key", "key", "--first", "--out", "note");
    const isGreen = async (...args) => {
      const { page } = await open(space, "trail", ...args);
      const colour = await page.$eval("#verdict h2", (heading) => getComputedStyle(heading).color);
      const [red, green, blue] = colour.match(/\d+/g).map(Number);
      return green > red && green > blue;
    };
    expect(await isGreen("--checkpoint", "note", "--key", key)).toBe(true);
    expect(await isGreen("--head", RECORDS[9].event_hash)).toBe(false);
    expect(await isGreen()).toBe(false);
  });

  test("breaks past those listed are not drawn as intact", async () => {
    const { text, blocks } = await openTrail(makeRecords(256).map((record) => ({ ...record, tool_name: "edited" })));
    expect(await blocks()).toBe("b".repeat(25) + "u".repeat(39));
    expect(await text("#findings")).toContain("first 100 of 256");
  });

  test("text from records, the manifest and file names is only text", async () => {
    const markup = `"'></title></svg><img src=x.png><script>document.title="ran"</script>&lt;\u202e`;
    const space = workspace();
    const fields = {
      event_id: markup,
      principal_id: markup,
      tool_name: markup,

      outcome: markup,
      occurred_at: markup,
    };
    space.write(
      "<img src=y.png>",
      makeRecords(2, (position) => ({
        ...fields,
        event_type: position === 1 ? markup : "tool_call",
        extensions: { ...purpose(markup), [markup]: {} },
      })),
    );
    space.write("manifest", manifestFor("sha-256", markup));
    const { page, text } = await open(space, "<img src=y.png>", "--manifest", "manifest");

    expect(await page.title()).toBe("Audit trail report: failed");
    expect(await page.locator("script, img, [src], [href]:not([href^='#'])").count()).toBe(0);
    const visible = markup.replace("\u202e", "\\u202e");
    expect(await text("#by-principal bdi")).toBe(visible);
    expect(await text("#manifest")).toContain(visible);
    expect(await text("html")).not.toContain("\u202e");
  });

  test("under its own security policy it is styled, fits a phone and prints on two pages", async () => {
    const { write, run, path } = workspace();
    write(
      "trail",
      edited(
        makeRecords(10, () => ({ principal_id: "x".repeat(500) })),
        3,
      ),
    );
    await run("verify", "trail", "--html", "report.html");
    const page = await browser.newPage({ offline: true, viewport: { width: 375, height: 700 } });
    onTestFinished(() => page.close());
    await page.goto(pathToFileURL(path("report.html")).href);
    expect(await page.$eval("#verdict", (verdict) => getComputedStyle(verdict).color)).toBe("rgb(179, 38, 30)");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    expect((await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(2);
  });
});
