const OTHER_FORMATS: [magic: string, name: string][] = [
  ["504b0304", "a zip archive or a spreadsheet"],
  ["28b52ffd", "compressed with zstd"],
  ["fd377a585a", "compressed with xz"],
  ["425a68", "compressed with bzip2"],
  ["1f8b", "gzipped twice"],
  ["fffe0000", "UTF-32"],
  ["0000feff", "UTF-32"],
];
const CSV_HEADER = /^(?:sep=.\r?\n|"?[\w .-]+"?(?:[,;\t]"?[\w .:-]*"?){2,}[,;\t\r\n])/;

/** Why an input that begins so is no export at all, rather than a damaged one. It reads on from "Cannot read X:". */
export function describeWrongFormat(name: string, head: Buffer): string | undefined {
  const hex = head.toString("hex", 0, 8);
  const text = head.toString("latin1");
  const other =
    text.startsWith("ustar", 257) && text.includes("\0")
      ? "a tar archive"
      : OTHER_FORMATS.find(([magic]) => hex.startsWith(magic))?.[1];
  if (other !== undefined) return `it is ${other}. Give the records as JSON in UTF-8, plain or gzipped`;
  if (/^(?:(?:[0-7].00){4}|(?:00[0-7].){4})$/.test(hex) && /[{[]/.test(text)) {
    return "it looks like UTF-16 or UTF-32 with no byte order mark. Save it as UTF-8";
  }
  if (/^\s*(?:[{[]|$)/.test(text) || !(/\.[ct]sv(?:\.gz)?$/i.test(name) || CSV_HEADER.test(text))) return undefined;
  return 'it is CSV, which cannot tell null from "" and so cannot be verified. Export JSON with one record a line: `audit-record export STORE`, or from PostgreSQL `psql -At` with one jsonb_build_object(…) a row';
}
