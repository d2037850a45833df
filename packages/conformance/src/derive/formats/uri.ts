import type { Sample } from "./sample.js";

const RULE = "REQ-1.14";

export const URIS: Sample[] = [
  ["https", RULE, true, "https://example.org/a", "an https URL"],
  ["every-part", RULE, true, "https://u:p@example.org:8443/a;b/%C3%A9?q=1&r=/?#top", "a URI with every part"],
  ["urn", RULE, true, "urn:example:a:b", "a URN"],
  ["other-scheme", RULE, true, "Git+SSH.2://example.org", "an unknown scheme, or capitals in one"],
  ["no-host", RULE, true, "file:///var/a", "an empty host"],
  ["ipv6", RULE, true, "https://[2001:db8::7]/", "an IPv6 address"],
  ["ipv6-with-ipv4", RULE, true, "https://[::ffff:192.0.2.1]/", "an IPv6 address that ends as IPv4"],
  ["empty", RULE, false, "", "an empty URI"],
  ["no-scheme", RULE, false, "example.org/a", "a reference with no scheme"],
  ["only-authority", RULE, false, "//example.org/a", "a reference that begins with its host"],
  ["digit-first", RULE, false, "1a://example.org", "a scheme that begins with a digit"],
  ["inner-space", RULE, false, "https://example.org/a b", "a space, as URL parsers do"],
  ["not-ascii", RULE, false, "https://example.org/\u00e9", "a letter outside ASCII, as URL parsers do"],
  ["backslash", RULE, false, "https://example.org\\a", "a backslash, as URL parsers do"],
  ["bad-escape", RULE, false, "https://example.org/%zz", "a percent sign with no hex after it"],
  ["bad-port", RULE, false, "https://example.org:80a/", "a port that is no number"],
  ["two-fragments", RULE, false, "https://example.org/#a#b", "a second number sign"],
  ["two-gaps", RULE, false, "https://[1::2::3]/", "an IPv6 address with two gaps"],
  ["nine-groups", RULE, false, "https://[1:2:3:4:5:6:7:8:9]/", "an IPv6 address of nine groups"],
  ["padded", "RUL-1.2", false, " https://example.org/a ", "spaces around a URI"],
];
