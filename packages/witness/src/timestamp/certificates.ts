// Decides whether a token's signer leads to a root that the auditor trusts.
import { FormatError } from "@audit-record/checkpoint/internal";
import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { BasicConstraints, Certificate, CertificateChainValidationEngine, id_BasicConstraints } from "pkijs";
import type { Token } from "./token.js";

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----([^-]*)(?:-----END CERTIFICATE-----)?/g;
// Certificates that sign each other would keep pkijs searching for ever.
const MAX_ISSUER_SEARCHES = 32;
const NOT_VALID_AT_THAT_TIME = 8;
const NAME_PARTS: Readonly<Record<string, string>> = {
  "2.5.4.3": "CN",
  "2.5.4.10": "O",
  "2.5.4.11": "OU",
  "2.5.4.6": "C",
};

/**
 * The certificates in PEM texts, each of which must hold at least one.
 *
 * @throws `invalid-option`.
 */
export function parseRoots(given: string | readonly string[]): Certificate[] {
  const texts = [given ?? []].flat();
  if (texts.length === 0) throw new AuditRecordError("invalid-option", "`timestampRoots` must hold a certificate.");
  return texts.flatMap((text, index) => {
    const refuse = (problem: string): never => {
      const which = texts.length > 1 ? `Text ${index + 1} of` : "The text of";
      throw new AuditRecordError("invalid-option", `${which} \`timestampRoots\` ${problem}.`);
    };
    const blocks = [...String(text).matchAll(PEM_CERTIFICATE)];
    if (blocks.length === 0) refuse("holds no certificate in PEM form, as UTF-8");
    return blocks.map(([, base64 = ""]) => {
      try {
        return Certificate.fromBER(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
      } catch {
        return refuse("holds a damaged certificate");
      }
    });
  });
}

/** Throws a `FormatError` unless a chain leads from the signer to a root, all of it valid at the token's time. */
export async function checkChain({ signer, certificates, time }: Token, roots: readonly Certificate[]): Promise<void> {
  const notValid = `a certificate of the timestamp's authority was not valid at its time, ${time.toISOString()}`;
  if (time < signer.notBefore.value || time > signer.notAfter.value) throw new FormatError(notValid);
  // An auditor may trust the authority's own certificate, in place of its issuer's.
  if (roots.some((root) => isSame(root, signer))) return;

  let searches = 0;
  const engine = new CertificateChainValidationEngine({
    // pkijs takes the last certificate for the one to check, once it has dropped later repeats.
    certs: [...certificates.filter((each) => !isSame(each, signer)), signer],
    trustedCerts: [...roots],
    checkDate: time,
    findIssuer: async (certificate, self, crypto) =>
      ++searches > MAX_ISSUER_SEARCHES ? [] : self.defaultFindIssuer(certificate, self, crypto),
  });
  const outcome = await engine.verify().catch(() => undefined);
  if (outcome?.resultCode === NOT_VALID_AT_THAT_TIME) throw new FormatError(notValid);
  const [first, ...issuers] = outcome?.result === true ? (outcome.certificatePath ?? []) : [];
  if (first === undefined || !isSame(first, signer) || !issuers.every(allowsDepth)) {
    throw new FormatError(
      `no valid chain leads from the timestamp's signer, ${quote(nameOf(signer))}, to a given root`,
    );
  }
}

/** A certificate's subject, such as `O=Example, CN=Example TSA`. */
export function nameOf({ subject }: Certificate): string {
  const parts = subject.typesAndValues.filter(({ type }) => Object.hasOwn(NAME_PARTS, type));
  return parts.map(({ type, value }) => `${NAME_PARTS[type]}=${value.valueBlock.value}`).join(", ") || "unnamed";
}

/** Whether an issuer may have this many other issuers below it. pkijs does not check that. */
function allowsDepth({ extensions = [] }: Certificate, issuersBelow: number): boolean {
  const constraints = extensions.find(({ extnID }) => extnID === id_BasicConstraints)?.parsedValue;
  const most = constraints instanceof BasicConstraints ? constraints.pathLenConstraint : undefined;
  return typeof most !== "number" || issuersBelow <= most;
}

function isSame({ tbsView: a }: Certificate, { tbsView: b }: Certificate): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}
