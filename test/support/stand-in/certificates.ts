import { generateKeyPairSync, randomBytes, sign, X509Certificate } from "node:crypto";
import { isIPv4 } from "node:net";
import * as der from "./der.ts";

/** A certificate and its private key, in PEM. */
export interface Identity {
  cert: string;
  key: string;
}

const MINUTE = 60_000;
const YEAR = 365 * 24 * 60 * MINUTE;

const ECDSA_WITH = { sha256: "2a8648ce3d040302", sha384: "2a8648ce3d040303" };
type Digest = keyof typeof ECDSA_WITH;
const COMMON_NAME = der.objectId("550403");
const ORGANIZATION = der.objectId("55040a");
const BASIC_CONSTRAINTS = der.objectId("551d13");
const ALTERNATIVE_NAMES = der.objectId("551d11");

const attribute = (type: Buffer, value: string) => der.set(der.sequence(type, der.utf8String(value)));
const extension = (type: Buffer, value: Buffer) => der.sequence(type, der.octetString(value));
const AUTHORITY_NAME = der.sequence(attribute(COMMON_NAME, "kubernetes-ca"));

export const createAuthority = (): Identity =>
  issue(AUTHORITY_NAME, extension(BASIC_CONSTRAINTS, der.sequence(der.TRUE)), 10 * YEAR);

export function issueAdmin(authority: Identity): Identity {
  const subject = der.sequence(attribute(ORGANIZATION, "system:masters"), attribute(COMMON_NAME, "admin"));
  return issue(subject, extension(BASIC_CONSTRAINTS, der.sequence()), YEAR, authority);
}

export function issueServer(authority: Identity, hosts: string[], digest?: Digest): Identity {
  const names = hosts.map((host) =>
    isIPv4(host) ? der.implicit(7, Buffer.from(host.split(".").map(Number))) : der.implicit(2, Buffer.from(host)),
  );
  const subject = der.sequence(attribute(COMMON_NAME, "kubernetes"));
  return issue(subject, extension(ALTERNATIVE_NAMES, der.sequence(...names)), YEAR, authority, digest);
}

/** One that was issued for a year, and has that long left. */
export function issueAged(authority: Identity, left: number): Identity {
  const subject = der.sequence(attribute(COMMON_NAME, "kubernetes"));
  return issue(
    subject,
    extension(BASIC_CONSTRAINTS, der.sequence()),
    YEAR,
    authority,
    undefined,
    Date.now() + left - YEAR,
  );
}

/** k0s uses RSA keys; these are elliptic, because a test cannot wait for primes. */
function issue(
  subject: Buffer,
  onlyExtension: Buffer,
  lifetime: number,
  authority?: Identity,
  digest: Digest = "sha256",
  now = Date.now(),
): Identity {
  const algorithm = der.sequence(der.objectId(ECDSA_WITH[digest]));
  const { publicKey, privateKey } = generateKeyPairSync("ec", {
    namedCurve: "P-256",
    publicKeyEncoding: { type: "spki", format: "der" },
    privateKeyEncoding: { type: "sec1", format: "pem" },
  });
  const body = der.sequence(
    der.explicit(0, der.integer(2)),
    // The leading 1 keeps the serial number positive.
    der.integer(1, ...randomBytes(15)),
    algorithm,
    AUTHORITY_NAME,
    der.sequence(der.utcTime(now - 5 * MINUTE), der.utcTime(now + lifetime)),
    subject,
    publicKey,
    der.explicit(3, der.sequence(onlyExtension)),
  );
  const signature = sign(digest, body, authority?.key ?? privateKey);
  const cert = new X509Certificate(der.sequence(body, algorithm, der.bitString(signature))).toString();
  return { cert, key: privateKey };
}
