// Removes members from JSON text without parsing it, so that all other bytes stay as they were sent. The text may be
// cut anywhere, and may be less than valid. It is handled as Latin-1, in which one character is one byte.
const TOKEN_START = /["{}[\],]|[\w.+-]+/g;
const COLON_NEXT = /[ \t\r\n]*:/y;
const COMMA_AND_SPACE = /,[ \t\r\n]*/y;
const ESCAPES: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

interface Token {
  /** The token's first character. */
  kind: string;
  start: number;
  end: number;
}

/** Removes each member whose key, once folded by {@link foldKey}, is one of `keys`. */
export function redact(bytes: Uint8Array, keys: ReadonlySet<string>): Uint8Array {
  if (keys.size === 0) return bytes;
  const text = Buffer.from(bytes).toString("latin1");
  const kept: string[] = [];
  let copied = 0;
  /** The comma before the current member, which has to go if no member follows it. */
  let comma: { index: number } | undefined;
  for (let token = nextToken(text, 0); token; ) {
    let next = token.end;
    if (token.kind === ",") {
      kept.push(text.slice(copied, token.start), ",");
      copied = token.end;
      comma = { index: kept.length - 1 };
    } else if (isKey(text, token) && keys.has(foldKey(decodeKey(text, token)))) {
      kept.push(text.slice(copied, token.start));
      next = endOfMember(text, token.end);
      COMMA_AND_SPACE.lastIndex = next;
      if (COMMA_AND_SPACE.test(text)) next = COMMA_AND_SPACE.lastIndex;
      else if (comma) kept[comma.index] = "";
      copied = next;
    } else comma = undefined;
    token = nextToken(text, next);
  }
  return Buffer.from(kept.join("") + text.slice(copied), "latin1");
}

/** A key in a form that is the same for every letter case, and for every spelling that a lax server reads alike. */
export function foldKey(key: string): string {
  return key
    .replace(/\0.*|\ufffd/gs, "")
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .normalize("NFC");
}

function nextToken(text: string, from: number): Token | undefined {
  TOKEN_START.lastIndex = from;
  const match = TOKEN_START.exec(text);
  if (!match) return undefined;
  const kind = text.charAt(match.index);
  let end = TOKEN_START.lastIndex;
  if (kind === '"') {
    while (end < text.length && text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
    end = Math.min(end + 1, text.length);
  }
  return { kind, start: match.index, end };
}

function isKey(text: string, { kind, end }: Token): boolean {
  COLON_NEXT.lastIndex = end;
  return !"{}[]".includes(kind) && COLON_NEXT.test(text);
}

function decodeKey(text: string, { kind, start, end }: Token): string {
  if (kind !== '"') return text.slice(start, end);
  return Buffer.from(text.slice(start + 1, end - 1), "latin1")
    .toString()
    .replace(/\\(u[0-9a-fA-F]{4}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    );
}

/** The index of the comma or bracket that ends a member, or the text's length if it is cut before that. */
function endOfMember(text: string, from: number): number {
  let depth = 0;
  for (let token = nextToken(text, from); token; token = nextToken(text, token.end)) {
    if ("{[".includes(token.kind)) depth++;
    else if (depth === 0 && ",}]".includes(token.kind)) return token.start;
    else if ("}]".includes(token.kind)) depth--;
  }
  return text.length;
}
