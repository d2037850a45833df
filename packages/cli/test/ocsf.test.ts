// With OCSF_SCHEMA set to a checkout of github.com/ocsf/ocsf-schema at the tag 1.8.0, the events are checked against the
// published schema too.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runMain } from "./run-cli.js";
import { parseLines } from "./support/following.js";
import { edited, jsonl, makeRecords } from "./support/sample-trail.js";

const SCHEMA = process.env.OCSF_SCHEMA;
const governance = (fields) => ({ extensions: { "caller-governance": { purpose_declared: "x", ...fields } } });

// Each row has a record's fields, and the activity_id, status_id and severity_id that the manual gives for them.
const CASES = [
  [governance({ session_id: "s1", sources_touched: '["crm","files"]' }), 99, 1, 1],
  [{ outcome: "denied", principal_id: "a\u202eb" }, 99, 2, 2],
  [{ outcome: "error" }, 99, 2, 2],
  [{ outcome: "deferred" }, 99, 99, 1],
  [{ event_type: "resource_read", tool_name: null }, 2, 1, 1],
  [{ event_type: "call_result", ...governance({ output_disposition: "tool_error" }) }, 99, 2, 2],
  [{ event_type: "session_close", tool_name: null, ...governance({ output_disposition: "exit 0" }) }, 99, 1, 1],
  [{ event_type: "session_close", tool_name: null, ...governance({ output_disposition: "exit 1" }) }, 99, 2, 2],
  [governance({ flagged: true }), 99, 1, 3],
  [{ event_type: "audit_gap", tool_name: null, outcome: "error" }, 99, 2, 3],
];
const RECORDS = makeRecords(CASES.length, (position) => CASES[position - 1][0]);
const NONCONFORMING = makeRecords(1, () => ({ occurred_at: "soon", principal_id: true, tool_name: "", outcome: null }));

async function exported(records) {
  const { status, stdout } = await runMain(["export", "-", "--format", "ocsf"], { input: jsonl(records) });
  return { status, stdout, events: parseLines(stdout) };
}

test("each record is an API Activity with every required field", async () => {
  const { status, stdout, events } = await exported(RECORDS);
  expect(status).toBe(0);
  expect(events).toMatchObject(
    RECORDS.map((record, index) => {
      const [, activity_id, status_id, severity_id] = CASES[index];
      return {
        ...{ class_uid: 6003, category_uid: 6, type_uid: 600300 + activity_id, activity_id, status_id, severity_id },
        time: Date.parse(record.occurred_at),
        metadata: { uid: record.event_id, version: "1.8.0", product: { name: "audit-record" }, sequence: index + 1 },
        actor: { user: { uid: record.principal_id } },
        api: { operation: record.tool_name ?? record.event_type },
        src_endpoint: { name: "unknown" },
        unmapped: { event_hash: record.event_hash, previous_hash: record.previous_hash, extensions: record.extensions },
      };
    }),
  );
  expect(events[0]).toMatchObject({
    actor: { session: { uid: "s1" } },
    resources: [{ name: "crm" }, { name: "files" }],
  });
  expect(stdout).not.toContain("\u202e");
});

test("the event of an edited record says so", async () => {
  const { status, events } = await exported(edited(RECORDS, 1));
  expect(status).toBe(1);
  expect(events[0]).toMatchObject({ severity_id: 4, unmapped: { errors: ["hash-mismatch"] } });
});

describe.skipIf(SCHEMA === undefined)("the published schema", () => {
  const files = {};
  const read = (name) => {
    files[name] ??= JSON.parse(readFileSync(join(SCHEMA, `${name}.json`), "utf8"));
    return files[name];
  };
  const PRIMITIVES = {
    string_t: (value) => typeof value === "string",
    integer_t: Number.isInteger,
    long_t: Number.isInteger,
  };

  /** A class or an object, from its definitions with the most general first. Profiles are left out. */
  function merge(definitions) {
    const attributes = {};
    for (const [name, own] of definitions.flatMap((each) => Object.entries(each.attributes))) {
      if (name === "$include") continue;
      const inherited = attributes[name] ?? read("dictionary").attributes[name];
      attributes[name] = {
        ...inherited,
        ...own,
        enum: (inherited.enum || own.enum) && { ...inherited.enum, ...own.enum },
      };
    }
    return { attributes, constraints: definitions.findLast((each) => each.constraints)?.constraints };
  }

  function ancestry(name) {
    const definition = read(`objects/${name}`);
    return definition.extends ? [...ancestry(definition.extends), definition] : [definition];
  }

  function problemsOf(object, { attributes, constraints }, path = "") {
    const problems = Object.keys(attributes)
      .filter((name) => attributes[name].requirement === "required" && !(name in object))
      .map((name) => `${path}/${name} is missing`);
    if (constraints?.at_least_one?.every((name) => !(name in object))) problems.push(`${path} names nothing`);
    for (const [name, value] of Object.entries(object)) {
      const attribute = attributes[name];
      const fault = (what) => problems.push(`${path}/${name} ${what}`);
      if (attribute === undefined || attribute["@deprecated"]) fault("is unknown or deprecated");
      else if (Boolean(attribute.is_array) !== Array.isArray(value)) fault("has the wrong shape");
      else if (attribute.type.endsWith("_t")) {
        const primitive = read("dictionary").types.attributes[attribute.type].type ?? attribute.type;
        const caption = attribute.enum?.[value]?.caption;
        if (!PRIMITIVES[primitive](value)) fault("has the wrong type");
        if (attribute.enum && caption === undefined) fault("is not in its enum");
        if (caption && value !== 99 && (object[attribute.sibling] ?? caption) !== caption)
          fault("has the wrong caption");
      } else if (attribute.type !== "object") {
        const definition = merge(ancestry(attribute.type));
        for (const each of [value].flat()) problems.push(...problemsOf(each, definition, `${path}/${name}`));
      }
    }
    return problems;
  }

  function apiActivity() {
    const definitions = ["base_event", "application/application", "application/api_activity"].map((name) =>
      read(`events/${name}`),
    );
    const merged = merge(definitions);
    // The schema derives these three enums from the category's and the class's own numbers.
    const category = read("categories").attributes.application;
    const classUid = category.uid * 1000 + definitions[2].uid;
    const { category_uid, class_uid, type_uid, activity_id } = merged.attributes;
    category_uid.enum = { [category.uid]: category };
    class_uid.enum = { [classUid]: definitions[2] };
    type_uid.enum = Object.fromEntries(
      Object.entries(activity_id.enum).map(([id, activity]) => [classUid * 100 + Number(id), activity]),
    );
    return merged;
  }

  test("accepts every event, and refuses a wrong one", async () => {
    const events = [...(await exported(RECORDS)).events, ...(await exported(NONCONFORMING)).events];
    expect(events).toHaveLength(RECORDS.length + 1);
    expect(events[0].metadata.version).toBe(read("version").version);
    const definition = apiActivity();
    expect(events.flatMap((event) => problemsOf(event, definition))).toEqual([]);
    const wrong = { ...events[0], api: {}, src_endpoint: {}, time: "now", severity_id: 7, extra: 1 };
    expect(problemsOf(wrong, definition)).toHaveLength(5);
  });
});
