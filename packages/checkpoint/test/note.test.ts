import { describe, expect, test } from "vitest";
import { openCheckpoint } from "../src/checkpoint-note.js";
import { generateKeyPair, parseVerifierKeys } from "../src/keys.js";
import { parseNote, signersOf } from "../src/note.js";
import { FormatError, parseSignedText } from "../src/text.js";
import { flipBit, referenceRoot, signatureLine, signed } from "./reference.js";

describe("the example published at c2sp.org/signed-note", () => {
  const keys = parseVerifierKeys("example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k");
  const signature = "Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Ztg1ERYNZXsYjOBH3mFXmRKuwHjG1Yu72IneyaQM=";
  const note = Buffer.from(`This is an example message.\n\n— example.com/foo ${signature}\n`);

  test("verifies", () => {
    expect(parseSignedText(note, parseNote).text).toBe("This is an example message.\n");
    expect(signersOf(parseSignedText(note, parseNote), keys)).toEqual(keys);
  });

  test("fails with any one bit changed", () => {
    for (let bit = 0; bit < note.length * 8; bit++) {
      const changed = Buffer.from(note);
      changed[bit >> 3] ^= 1 << (bit & 7);
      expect(() => signersOf(parseSignedText(changed, parseNote), keys), `bit ${bit}`).toThrow(FormatError);
    }
  });
});

describe("a checkpoint", () => {
  const origin = "example.org/trail";
  const ours = generateKeyPair(origin);
  const namesake = generateKeyPair(origin);
  const witness = generateKeyPair("witness.example");
  const root = referenceRoot(["a"]);
  const text = `${origin}\n1\n${root}\n`;
  const note = signed(text, ours.signingKey);
  const signature = note.trimEnd().split(" ").at(-1);
  const falseLine = `— ${origin} ${flipBit(signature, 20)}\n`;
  const foreignLine = (name, bytes) => `— ${name} ${Buffer.alloc(bytes, 7).toString("base64")}\n`;
  const withText = (other) => signed(other, ours.signingKey);
  // The last character before "=" has two bits that no byte uses.
  const respell = (base64) => `${base64.slice(0, -2)}${String.fromCharCode(base64.at(-2).charCodeAt(0) + 1)}=`;
  const open = (input, keys = [ours.verifierKey]) => openCheckpoint(input, parseVerifierKeys(keys));

  test.each([
    ["as signed", note],
    ["as bytes", Buffer.from(note)],
    ["with signed spaces around an extension line", withText(`${text}  opaque \n`)],
    ["with extension lines", withText(`${text}opaque\n— more\n`)],
    ["with a witness's signature first", `${text}\n${signatureLine(text, witness.signingKey)}${note.split("\n\n")[1]}`],
    ["with another key's signature under our name", note + signatureLine(text, namesake.signingKey)],
    ["with a false signature under our id and another name", `${note}— other ${flipBit(signature, 20)}\n`],
    ["with our signature twice", note + signatureLine(text, ours.signingKey)],
    ["with 99 post-quantum-sized signatures", note + foreignLine("pq.example", 5000).repeat(99)],
  ])("opens %s", (_, input) => {
    expect(open(input)).toEqual({ origin, size: 1, root, note: input.toString() });
  });

  test.each([
    ["another key of the same name", signed(text, namesake.signingKey), /signed by .* and not by/],
    ["a changed size", note.replace("\n1\n", "\n2\n"), /is false/],
    ["an added extension line", note.replace("\n\n", "\nadded\n\n"), /is false/],
    ["a false signature after a true one", note + falseLine, /is false/],
    ["a false signature before a true one", note.replace("\n\n", `\n\n${falseLine}`), /is false/],
    ["a respelled signature", note.replace(signature, respell(signature)), /is false/],
    ["a signature without padding", note.replace(/=\n$/, "\n"), /signature line 1/],
    ["a hyphen for the dash", note.replace("—", "-"), /signature line 1/],
    ["text after the signatures", `${note}remark\n`, /signature line 2/],
    ["another origin", withText(text.replace(origin, "example.org/other")), /origin is "example.org\/other"/],
    ...["01", "+1", "-1", "1.0", "1e0", "0x1", "１"].map((size) => [
      `the size "${size}"`,
      withText(`${origin}\n${size}\n${root}\n`),
      /size is not a decimal number/,
    ]),
    ["a size of 2^53", withText(`${origin}\n9007199254740992\n${root}\n`), /larger than 2\^53/],
    ["a size of 400 digits", withText(`${origin}\n${"9".repeat(400)}\n${root}\n`), /larger than 2\^53/],
    ["a respelled root", withText(text.replace(root, respell(root))), /root hash/],
    ["a root without padding", withText(text.replace("=", "")), /root hash/],
    ["a short root", withText(text.replace(root, "AAAA")), /root hash/],
    ["no root", withText(`${origin}\n1\n`), /lacks one of the three/],
    ["an empty extension line", withText(`${text}\nmore\n`), /empty line/],
    ["a pasted blank first line", `\n${note}`, /^its first line is blank/],
    ["a pasted first line of spaces", `  \n${note}`, /^its first line is blank/],
    ["pasted indentation", note.replace(/^(?=.)/gm, "    "), /^its line 1 is indented/],
    ["pasted tabs", note.replace(/^/gm, "\t"), /^its line 1 is indented/],
    ["pasted indentation after the first line", note.replaceAll("\n", "\n  "), /^its line 2 is indented/],
    ["pasted no-break spaces", `\u00a0${note}`, /^its line 1 is indented/],
    ["pasted trailing spaces", note.replaceAll("\n", "  \n"), /^its line 1 has trailing spaces/],
    ["a space after the root", note.replace("\n\n", " \n\n"), /^its line 3 has trailing spaces/],
    ["a space on the blank line", note.replace("\n\n", "\n \n"), /^its line 4 has trailing spaces/],
    ["a space after the signature", note.replace(/\n$/, " \n"), /^its line 5 has trailing spaces/],
    ["a signed space before the size", withText(`${origin}\n 1\n${root}\n`), /line 2 is indented/],
    ["a signed space after the size", withText(`${origin}\n1 \n${root}\n`), /line 2 has trailing/],
    ["a tab", withText(`${text}a\tb\n`), /control character/],
    ["no signatures", text, /no blank line/],
    ["a blank line at the end", `${note}\n`, /ends in a blank line/],
    ["no last newline", note.trimEnd(), /no newline/],
    ["nothing", "", /empty/],
    ["CRLF", note.replaceAll("\n", "\r\n"), /CRLF/],
    ["a BOM", Buffer.from(`\ufeff${note}`), /BOM/],
    ["UTF-16", Buffer.from(`\ufeff${note}`, "utf16le"), /UTF-16/],
    ["bad UTF-8", Buffer.concat([Buffer.of(0xc0), Buffer.from(note)]), /not valid UTF-8/],
    ["a private key", `${ours.signingKey}\n`, /^it is a private key$/],
    ["101 signatures", note + foreignLine("w", 68).repeat(100), /more than 100/],
    ["over 1 MiB", note + foreignLine("w", 2 ** 20), /larger than 1 MiB/],
  ])("is refused for %s", (_, input, message) => {
    expect(() => open(input)).toThrow(FormatError);
    expect(() => open(input)).toThrow(message);
  });

  test("is not vouched for by a trusted key of another name", () => {
    expect(() => open(signed(text, witness.signingKey), [ours.verifierKey, witness.verifierKey])).toThrow(/origin/);
  });

  test("opens under any one of several keys", () => {
    expect(open(note, [namesake.verifierKey, ours.verifierKey]).size).toBe(1);
  });
});
