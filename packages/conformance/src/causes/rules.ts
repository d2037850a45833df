// The numbered rules of spec/ in a few words each, and the topics under which their failures are reported together.

/** Rules that an implementation usually meets or misses together, because one piece of its code handles them all. */
export interface Topic {
  /** What the rules are about, worded to follow "the rules on". */
  subject: string;
  rules: Record<string, string>;
}

/** The topics whose checks reveal tampering. */
export const TAMPERING: Topic[] = [
  {
    subject: "the hash of a record",
    rules: {
      "REQ-3.1": "event_hash is the hash of the canonical form",
      "REQ-3.2": "The contract's two examples have the digests that it gives",
      "REQ-3.3": "Digests are lowercase hex, compared as whole strings",
      "REQ-3.4": "The hash function is SHA-256",
      "REQ-4.3": "An edit to any record is detected",
      "REQ-6.3": "The hash protects each extension's data and type id",
    },
  },
  {
    subject: "the links between records",
    rules: {
      "REQ-4.1": "Each record links to the one just before it",
      "REQ-4.2": "A segment's first record has a null previous_hash",
      "REQ-4.4": "The same records always get the same verdict",
      "REQ-6.1": "Records with different extensions share one chain",
    },
  },
];

/** The topics that decide which bytes are hashed. */
export const CANONICAL_FORM: Topic[] = [
  {
    subject: "the layout of the canonical form",
    rules: {
      "REQ-2.2": "Keys are in code-point order, with no whitespace",
      "REQ-2.3": "extensions is written as an object keyed by type id",
      "REQ-2.5": 'null, "", false and an absent field all differ',
      "REQ-2.11": "Only quotes and backslashes are escaped",
      "REQ-2.12": "Type ids and field names pass through unchanged",
      "REQ-2.13": "The form does not depend on how the JSON is spelled",
    },
  },
  {
    subject: "which fields are hashed",
    rules: {
      "REQ-1.8": "An unknown top-level field is ignored",
      "REQ-1.20": "anchor_witness may be absent or null",
      "REQ-2.1": "The form holds the core and extensions, and nothing else",
    },
  },
  {
    subject: "the normalisation of strings",
    rules: { "REQ-2.6": "Strings are put in Unicode NFC", "REQ-2.7": "U+0020, and nothing else, is trimmed" },
  },
];

const TOPICS: Topic[] = [
  ...TAMPERING,
  ...CANONICAL_FORM,
  {
    subject: "forbidden characters",
    rules: {
      "REQ-2.8": "Control characters (U+0000 to U+001F, U+007F to U+009F) are refused",
      "REQ-2.9": "Unpaired surrogates are refused",
    },
  },
  { subject: "numbers", rules: { "REQ-2.4": "A protected value is a string, a boolean or null, never a number" } },
  { subject: "the length cap", rules: { "REQ-2.10": "A normalised string has at most 8192 UTF-16 units" } },
  {
    subject: "the core fields",
    rules: {
      "REQ-1.1": "A record is an object with all nine core fields",
      "REQ-1.2": "Core fields are strings; only tool_name and previous_hash may be null",
      "REQ-1.3": "event_id and principal_id are opaque",
      "REQ-1.7": "outcome is allowed, denied, deferred or error",
      "REQ-1.19": "event_type may be any registered type",
    },
  },
  {
    subject: "timestamps",
    rules: {
      "REQ-1.5": "occurred_at is written YYYY-MM-DDTHH:MM:SS.mmmZ",
      "REQ-1.6": "occurred_at is a real date and time",
    },
  },
  { subject: "the uniqueness of ids", rules: { "REQ-1.4": "No two records of a segment share an event_id" } },
  {
    subject: "the data of extensions",
    rules: {
      "REQ-1.9": "extensions holds at least one member, and each is an object",
      "REQ-1.10": "Each key of extensions is a registered type id",
      "REQ-1.11": "Required fields are present, and the others may be absent",
      "REQ-1.12": "A field has its registered type",
      "REQ-1.13": "A field with a closed vocabulary holds one of its words",
      "REQ-1.14": "A field has its registered form and length",
      "REQ-1.15": "A digest is written algorithm:hex",
      "REQ-1.16": "A set of strings is a sorted JSON array inside a string",
      "REQ-1.17": "A set of words is sorted, with one space between them",
      "REQ-1.18": "outcome agrees with an extension's decision",
      "REQ-6.2": "Each of several extensions meets its own registration",
    },
  },
  {
    subject: "the recording of events",
    rules: {
      "REQ-5.1": "Each event is recorded, with its own details",
      "REQ-5.2": "A recorder writes only conforming, chained records",
      "REQ-5.4": "A recorder keeps null apart from an absent field",
    },
  },
  { subject: "the recorder's clock", rules: { "REQ-5.3": "occurred_at comes from the recorder, never the caller" } },
  { subject: "manifests", rules: { "REQ-7.1": "A manifest declares its four fields" } },
];

const RULINGS: Record<string, string> = {
  "RUL-1.1": "A repeated JSON key is refused",
  "RUL-1.2": "A value is judged both as stored and once normalised",
  "RUL-1.3": "An extension's data holds no nested object",
  "RUL-1.4": "An unregistered field with a plain name and value is accepted",
  "RUL-1.5": "Any event_type is accepted, except an empty one",
  "RUL-1.6": "A verifier refuses an unknown drift_status",
  "RUL-1.7": "__proto__ and constructor are keys like any other",
  "RUL-1.8": "A timestamp has no second 60 or hour 24, and any four-digit year",
  "RUL-1.9": "An id cannot be empty, but tool_name can",
  "RUL-1.10": "Event ids are compared once normalised",
  "RUL-1.11": "An unknown top-level field may hold any JSON",
  "RUL-1.12": "An anchor_witness that is not null is refused",
  "RUL-1.13": "A hold goes with deferred or denied, and a release with any outcome",
  "RUL-1.14": "With several extensions, the outcome may be stricter than one binds",
  "RUL-1.15": "The outcome error goes with any decision",
  "RUL-1.16": "A field may be absent in one record and null in another",
  "RUL-1.17": "A policy_id or a digest needs only the contract's shape",
  "RUL-1.18": "A set of words repeats no name",
  "RUL-1.19": "An incomplete record is given no canonical form or hash",
  "RUL-2.2": "The length cap also holds for a whole set of strings",
  "RUL-2.3": "Arrays, and nesting past depth 64, have no canonical form",
  "RUL-2.4": "Only a key with a C0 control or unpaired surrogate has no canonical form",
  "RUL-2.5": "Making the canonical form neither judges nor repairs a field",
  "RUL-2.7": "A run of combining characters may have any length",
  "RUL-4.1": "A second null previous_hash is refused",
  "RUL-4.3": "A trail with no records is refused",
  "RUL-4.4": "Time may go backwards",
  "RUL-7.1": "A manifest names SHA-2 or SHA-3, of 256 bits or more",
  "RUL-7.2": "A manifest names a known canonical form",
  "RUL-7.3": "verification_procedure_ref is a URI or a path",
  "RUL-7.4": "A manifest may have other keys, but no blank or repeated one",
  "RUL-7.5": "A manifest that names MD5 or SHA-1 is refused",
};

// spec/README.md explains this list.
const ONLY_IN_THE_BODY = new Set(
  "1.4 1.8 1.14 1.15 1.16 1.17 1.18 1.19 1.20 2.10 5.2 5.3 5.4".split(" ").map((number) => `REQ-${number}`),
);

/** The topic of a requirement. A ruling is a topic by itself. */
export function topicOf(rule: string): Topic {
  return TOPICS.find(({ rules }) => rule in rules) ?? { subject: rule, rules: { [rule]: RULINGS[rule] ?? rule } };
}

export function wordsOf(rule: string): string {
  return topicOf(rule).rules[rule] ?? rule;
}

/** Whether a C-REC clause or §2.6 of the contract names the check. */
export function isOnChecklist(rule: string): boolean {
  return rule.startsWith("REQ") && !ONLY_IN_THE_BODY.has(rule);
}
