// The rule `URI` of RFC 3986, appendix A. `new URL` would not do, since it repairs what it reads.
const HEX = "[0-9A-Fa-f]";
const PLAIN = "-A-Za-z0-9._~!$&'()*+,;=";
const characterOr = (others: string): string => `(?:[${PLAIN}${others}]|%${HEX}{2})`;

const OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
const GROUP = `${HEX}{1,4}`;
const LAST_32_BITS = `(?:${GROUP}:${GROUP}|${OCTET}(?:\\.${OCTET}){3})`;
// An address has eight groups, and `::` stands for at least one. The more that follow it, the fewer may come before.
const AFTER_GAP = [...[5, 4, 3, 2, 1, 0].map((groups) => `(?:${GROUP}:){${groups}}${LAST_32_BITS}`), GROUP, ""];
const IPV6 = [
  `(?:${GROUP}:){6}${LAST_32_BITS}`,
  ...AFTER_GAP.map((after, room) => `${room === 0 ? "" : `(?:(?:${GROUP}:){0,${room - 1}}${GROUP})?`}::${after}`),
].join("|");

const HOST = `(?:\\[(?:${IPV6}|[vV]${HEX}+\\.[${PLAIN}:]+)\\]|${characterOr("")}*)`;
const WITH_AUTHORITY = `//(?:${characterOr(":")}*@)?${HOST}(?::[0-9]*)?(?:/${characterOr(":@/")}*)?`;
const PATH_ALONE = `/?(?:${characterOr(":@")}${characterOr(":@/")}*)?`;
const QUERY_OR_FRAGMENT = `${characterOr(":@/?")}*`;

/** Matches a URI that has a scheme. It uses only syntax that other languages' engines share. */
export const URI_PATTERN = `^[A-Za-z][-A-Za-z0-9+.]*:(?:${WITH_AUTHORITY}|${PATH_ALONE})(?:\\?${QUERY_OR_FRAGMENT})?(?:#${QUERY_OR_FRAGMENT})?$`;
