import { expect, test } from "vitest";
import { seededPicker } from "../../chain/test/support/arbitrary.js";
import { canonicalOf, chainOf, jsonLines } from "../../chain/test/support/trail.js";
import { NODE } from "../dist/node/platform.js";
import { readBatches, unpack } from "../dist/portable.js";
import { sourceOf, verify } from "./support.js";

const RUNS = Number(process.env.FUZZ_RUNS ?? 1500);
const records = chainOf([{ tool_name: '}\\"{' }, { tool_name: "é],[", note: [{ a: [] }, {}] }, {}]);
const LAYOUTS = {
  lines: jsonLines(records),
  objects: records.map((record) => JSON.stringify(record, null, 1)).join("\r\n"),
  unindented: records.map((record) => JSON.stringify(record, null, 1).replace(/^ +/gm, "")).join("\n"),
  array: JSON.stringify(records),
  "pretty array": JSON.stringify(records, null, 1),
};
const PATCHES = ["", " ", "\n", "\r", "\t", "\n{", "}\n{", ...'{}[]",:\\0x\0', "null", "{}", "\ufeff", "\u00a0"];

/** The objects in a text as JSON.parse reads it, or undefined if it is neither an array nor objects in a row. */
function judge(text) {
  const parse = (part) => {
    try {
      return JSON.parse(part);
    } catch {
      return undefined;
    }
  };
  const whole = parse(text.replace(/^\ufeff/, ""));
  if (Array.isArray(whole)) return whole.every((each) => each?.constructor === Object) ? whole : undefined;
  const objects = [];
  let start = text.startsWith("\ufeff") ? 1 : 0;
  for (let end = text.indexOf("}") + 1; end > 0; end = text.indexOf("}", end) + 1) {
    const object = parse(text.slice(start, end));
    if (object === undefined) continue;
    objects.push(object);
    start = end;
  }
  return /^[ \t\r\n]*$/.test(text.slice(start)) ? objects : undefined;
}

/** The same by the reader, in blocks of any size. */
async function read(text, blockSize) {
  const values = [];
  for await (const batch of readBatches(sourceOf(text), NODE, { blockSize })) {
    unpack(batch, {
      read: (piece) => {
        try {
          return JSON.parse(piece);
        } catch {
          return undefined;
        }
      },
      isMalformed: (value) => value === undefined,
      keep: (value) => values.push(value),
      fault: () => values.push(undefined),
    });
  }
  return values.every((value) => value?.constructor === Object) ? values : undefined;
}

test.each(Object.entries(LAYOUTS))(
  "damaged %s are read as JSON.parse reads them",
  async (name, honest) => {
    const pick = seededPicker(name.length);
    // Damage at punctuation is what can mislead a reader.
    const marks = [...honest.matchAll(/[{}[\],\n\\]/g)].map(({ index }) => index);
    let passes = 0;
    for (let run = 0; run < RUNS; run++) {
      let text = honest;
      for (let edits = 1 + pick(2); edits > 0; edits--) {
        const at = pick(3) ? marks[pick(marks.length)] + pick(2) : pick(text.length);
        text = text.slice(0, at) + PATCHES[pick(PATCHES.length)] + (pick(30) ? text.slice(at + pick(2)) : "");
      }
      const objects = judge(text);
      expect(await read(text, 1 + pick(600)), text).toEqual(objects);

      const intact =
        objects?.length > 0 &&
        objects.every(
          (each, at) =>
            each.event_hash === records[at]?.event_hash &&
            records[at] &&
            canonicalOf(each) === canonicalOf(records[at]),
        );
      // Damage before the first record can look like a prefix, which is refused without a verdict.
      const { consistent = false } = await verify([sourceOf(text)]).catch((error) => {
        expect(error.code).toBe("unreadable-input");
        return {};
      });
      expect(consistent, text).toBe(Boolean(intact));
      passes += Number(consistent);
    }
    expect(passes).toBeGreaterThan(RUNS / 50);
  },
  600_000,
);
