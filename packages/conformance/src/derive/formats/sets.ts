import { CAP } from "../string-rules.js";
import type { Sample } from "./sample.js";

const STRINGS = "REQ-1.16";
const WORDS = "REQ-1.17";

/** Pairs in code-point order, and the way of sorting that reverses each. */
const ORDERS = [
  ["plain", "billing", "crm", "insertion order"],
  ["case", "Zebra", "apple", "a sort that ignores case"],
  ["accent", "zoo", "\u00e9cole", "a locale's sort, or one by signed bytes"],
  ["astral", "\uff5e", "\u{1f4c1}", "a sort by UTF-16 units"],
  ["digits", "db10", "db9", "a sort that reads numbers"],
  ["length", "aa", "b", "a sort by length"],
  ["punctuation", "a-b", "a_a", "a sort that skips punctuation"],
  ["prefix", "a", "a!", "a sort of quoted names"],
  ["escaped", 'a"', "aA", "a sort of escaped names"],
] as const;

export const STRING_SETS: Sample[] = [
  ["one", STRINGS, true, '["crm"]', "a set of one"],
  ["delimiters", STRINGS, true, '["a\\",\\"b","a, b","b]","c\\\\"]', "elements that hold commas, quotes and brackets"],
  ["literal", STRINGS, true, '["a/b<&>\'=","x\u2028y","\ufb01"]', "characters that JSON encoders like to escape"],
  ["wide-spaces", STRINGS, true, '["\u00a0a\u3000","\ufeff"]', "an element with other whitespace at its ends"],
  ["case-twins", STRINGS, true, '["CRM","crm"]', "elements that differ only in case"],
  ["object-names", STRINGS, true, '["__proto__","constructor"]', "elements named like an object's members"],
  ...ordering(STRINGS, JSON.stringify),
  ["bare", STRINGS, false, "crm", "a bare name for a set of one"],
  ["comma-list", STRINGS, false, "billing,crm", "a list joined by commas"],
  ["json-string", STRINGS, false, '"crm"', "a JSON string for the array"],
  ["json-object", STRINGS, false, '{"crm":true}', "a JSON object for the array"],
  ["json-null", STRINGS, false, "null", 'the text "null"'],
  ["empty-array", STRINGS, false, "[]", '"[]" for the empty set'],
  ["empty", STRINGS, false, "", '"" for the empty set'],
  ["empty-element", STRINGS, false, '["","crm"]', "an empty element"],
  ["only-empty-element", STRINGS, false, '[""]', "one empty element"],
  ["repeat", STRINGS, false, '["crm","crm"]', "a repeated element"],
  ["late-repeat", STRINGS, false, '["a","b","c","c"]', "a repeat at the end"],
  ["space-after-comma", STRINGS, false, '["billing", "crm"]', "a space after the comma, as Python writes"],
  ["space-in-brackets", STRINGS, false, '[ "crm" ]', "spaces inside the brackets"],
  ["single-quotes", STRINGS, false, "['crm']", "single quotes"],
  ["trailing-comma", STRINGS, false, '["crm",]', "a trailing comma"],
  ["trailing-text", STRINGS, false, '["crm"]x', "text after the array"],
  ["number", STRINGS, false, "[1]", "a number as an element"],
  ["null-element", STRINGS, false, "[null]", "null as an element"],
  ["nested", STRINGS, false, '[["crm"]]', "an array as an element"],
  ["leading-space", STRINGS, false, '[" crm"]', "an element that begins with a space"],
  ["trailing-space", STRINGS, false, '["billing","crm "]', "an element that ends with a space"],
  ["escaped-accent", STRINGS, false, '["\\u00e9cole"]', "a \\u escape"],
  ["escaped-slash", STRINGS, false, '["a\\/b"]', "an escaped slash"],
  ["escaped-html", STRINGS, false, '["a\\u0026b"]', "an escaped ampersand, as Go writes"],
  ["escaped-c0", STRINGS, false, '["a\\nb"]', "a control character hidden by an escape"],
  ["escaped-c1", STRINGS, false, '["a\\u0085b"]', "a C1 control hidden by an escape"],
  ["escaped-surrogate", STRINGS, false, '["a\\ud83d"]', "half a surrogate pair hidden by an escape"],
  ["nfc-twins", STRINGS, false, '["e\u0301","\u00e9"]', "elements that are the same in NFC"],
  ["sorted-before-nfc", STRINGS, false, '["e\u0301","f"]', "elements sorted before they were put in NFC"],
  ["long-element", STRINGS, false, `["${"a".repeat(CAP + 1)}"]`, "an element over the cap"],
  ["not-nfc", "RUL-1.2", false, '["e\u0301cole"]', "an element that is stored decomposed"],
  ["padded", "RUL-1.2", false, ' ["crm"]', "a space before the array"],
];

export const WORD_SETS: Sample[] = [
  ["one", WORDS, true, "read_file", "a set of one"],
  ["none", WORDS, true, "", "the empty set"],
  ["commas", WORDS, true, "b,a c;d", "names that hold punctuation"],
  ["case-twins", WORDS, true, "Read read", "names that differ only in case"],
  ["object-names", WORDS, true, "__proto__ constructor", "names like those of an object's members"],
  ...ordering(WORDS, (names) => names.join(" ")),
  ["two-spaces", WORDS, false, "list  read", "two spaces between names"],
  ["tab", WORDS, false, "list\tread", "a tab between names"],
  ["sorted-before-nfc", WORDS, false, "e\u0301 f", "names sorted before they were put in NFC"],
  ["repeat", "RUL-1.18", false, "read read", "a repeated name"],
  ["no-break-space", "RUL-1.18", false, "list\u00a0read", "a no-break space in a name"],
  ["ideographic-space", "RUL-1.18", false, "list\u3000read", "an ideographic space in a name"],
  ["zero-width", "RUL-1.18", true, "a\ufeffb c\u200bd", "characters that look like, but are not, White_Space"],
  ["not-nfc", "RUL-1.2", false, "e\u0301cole", "a name that is stored decomposed"],
  ["padded-start", "RUL-1.2", false, " list read", "a space before the first name"],
  ["padded-end", "RUL-1.2", false, "list read ", "a space after the last name"],
];

function ordering(rule: string, encode: (names: string[]) => string): Sample[] {
  return [
    ...ORDERS.flatMap(([id, first, second, sort]): Sample[] => [
      [`order-${id}`, rule, true, encode([first, second]), `code-point order where ${sort} differs`],
      [`misorder-${id}`, rule, false, encode([second, first]), `the order that ${sort} gives`],
    ]),
    ["misorder-middle", rule, false, encode(["a", "c", "b", "d"]), "a set that is out of order in its middle"],
    ["misorder-end", rule, false, encode(["a", "b", "d", "c"]), "a set that is out of order at its end"],
  ];
}
