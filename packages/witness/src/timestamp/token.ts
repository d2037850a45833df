// Reads an RFC 3161 response: a status, and a CMS message in which an authority signs a hash and a time.
import { CLOCK_TOLERANCE } from "@audit-record/chain/internal";
import { FormatError, MAX_TOKEN_BYTES } from "@audit-record/checkpoint/internal";
import { quote } from "@audit-record/core/internal";
import {
  type Certificate,
  ExtKeyUsage,
  id_ExtKeyUsage,
  id_eContentType_TSTInfo,
  id_sha256,
  id_sha384,
  id_sha512,
  SignedData,
  TimeStampResp,
  TSTInfo,
} from "pkijs";

/** A token whose signature holds. Nothing says yet that its signer can be trusted. */
export interface Token {
  time: Date;
  nonce: bigint | undefined;
  signer: Certificate;
  /** All the certificates that came with it. */
  certificates: Certificate[];
}

const STRONG_HASHES: readonly string[] = [id_sha256, id_sha384, id_sha512];
const TIME_STAMPING = "1.3.6.1.5.5.7.3.8";
const CONTENT_TYPE = "1.2.840.113549.1.9.3";
const GRANTED: readonly number[] = [0, 1];

/**
 * Checks all that needs no trusted root: the status, the imprint of `data`, the signature, the signer's key usage, and
 * that the date is not in the future. Throws a `FormatError`.
 */
export async function openToken(response: Uint8Array, data: Uint8Array): Promise<Token> {
  const { signed, info } = parseResponse(response);
  const [signerInfo, ...others] = signed.signerInfos;
  if (signerInfo === undefined || others.length > 0)
    throw new FormatError("the timestamp must have exactly one signer");
  const hashes = [info.messageImprint.hashAlgorithm, signerInfo.digestAlgorithm];
  if (!hashes.every(({ algorithmId }) => STRONG_HASHES.includes(algorithmId))) {
    throw new FormatError("the timestamp uses a hash other than SHA-256, SHA-384 or SHA-512");
  }
  // The message's own type is not signed. This attribute keeps another message by the same key from passing as a token.
  const type = signerInfo.signedAttrs?.attributes.find((attribute) => attribute.type === CONTENT_TYPE);
  if (type?.values?.[0]?.valueBlock?.toString() !== id_eContentType_TSTInfo) {
    throw new FormatError("the timestamp's signer did not sign it as a timestamp");
  }
  const exactData = Uint8Array.from(data).buffer;
  if (!(await info.verify({ data: exactData }))) {
    throw new FormatError("the timestamp is for other bytes: it belongs to another checkpoint, or one was changed");
  }
  const certificates = (signed.certificates ?? []).filter((each): each is Certificate => "tbsView" in each);
  if (certificates.length === 0) throw new FormatError("the timestamp does not include its signer's certificate");

  const result = await signed.verify({ signer: 0, data: exactData, extendedMode: true }).catch(() => undefined);
  const signer = result?.signatureVerified === true ? result.signerCertificate : undefined;
  if (!signer) throw new FormatError("the timestamp's signature is false, or is not RSA or ECDSA");
  if (!isOnlyForTimestamps(signer)) {
    throw new FormatError("the timestamp's certificate lacks timeStamping as its one, critical extended key usage");
  }
  const time = info.genTime;
  if (time.getTime() > Date.now() + CLOCK_TOLERANCE) {
    throw new FormatError(`the timestamp is dated ${time.toISOString()}, which is in the future`);
  }
  return { time, nonce: info.nonce?.toBigInt(), signer, certificates };
}

function parseResponse(response: Uint8Array): { signed: SignedData; info: TSTInfo } {
  if (response.length > MAX_TOKEN_BYTES) throw new FormatError(`the timestamp is over ${MAX_TOKEN_BYTES} bytes long`);
  try {
    const { status, timeStampToken } = TimeStampResp.fromBER(Uint8Array.from(response));
    if (!GRANTED.includes(status.status)) {
      const reason = status.statusStrings?.[0]?.getValue() ?? `status ${status.status}`;
      throw new FormatError(`the authority refused to give a timestamp: ${quote(reason)}`);
    }
    const signed = new SignedData({ schema: timeStampToken?.content });
    const { eContentType, eContent } = signed.encapContentInfo;
    const info = eContent && eContentType === id_eContentType_TSTInfo && TSTInfo.fromBER(eContent.getValue());
    if (info && info.version === 1 && Number.isFinite(info.genTime.getTime())) return { signed, info };
  } catch (error) {
    // Any other error is the parser's way to say that the bytes are malformed.
    if (error instanceof FormatError) throw error;
  }
  throw new FormatError("the timestamp is not an RFC 3161 response in DER");
}

/** RFC 3161, section 2.3, demands this of an authority's certificate. pkijs does not check it. */
function isOnlyForTimestamps({ extensions = [] }: Certificate): boolean {
  const [usage, ...others] = extensions.filter(({ extnID }) => extnID === id_ExtKeyUsage);
  if (!usage?.critical || others.length > 0 || !(usage.parsedValue instanceof ExtKeyUsage)) return false;
  return usage.parsedValue.keyPurposes.join() === TIME_STAMPING;
}
