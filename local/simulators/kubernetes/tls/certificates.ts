import { createPublicKey, generateKeyPairSync, randomBytes, sign, X509Certificate } from "node:crypto";
import { isIPv4 } from "node:net";
import { DAY, MINUTE } from "../../../../lambdas/engine/clock.ts";
import * as der from "./der.ts";

/** A certificate and its private key, in PEM. */
export interface Identity {
  cert: string;
  key: string;
}

interface Terms {
  commonName: string;
  organization?: string;
  extension?: Buffer;
  /** Without one, the certificate signs itself. */
  authority?: Pick<Identity, "key">;
  key?: string;
  digest?: Digest | undefined;
  issuedAt?: number;
  lifetime?: number;
}

export const YEAR = 365 * DAY;

const ECDSA_WITH = { sha256: "2a8648ce3d040302", sha384: "2a8648ce3d040303" };
type Digest = keyof typeof ECDSA_WITH;
const COMMON_NAME = "550403";
const ORGANIZATION = "55040a";
const BASIC_CONSTRAINTS = "551d13";
const ALTERNATIVE_NAMES = "551d11";
const AUTHORITY_NAME = "kubernetes-ca";

const attribute = (type: string, value: string): Buffer =>
  der.set(der.sequence(der.objectId(type), der.utf8String(value)));
const extensionOf = (type: string, value: Buffer): Buffer => der.sequence(der.objectId(type), der.octetString(value));

/** Kubernetes uses RSA keys. These are elliptic, because a test cannot wait for primes. */
export function newKey(): string {
  return generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
    type: "sec1",
    format: "pem",
  }) as string;
}

export function createAuthority(key = newKey()): Identity {
  const extension = extensionOf(BASIC_CONSTRAINTS, der.sequence(der.TRUE));
  return issue({ commonName: AUTHORITY_NAME, extension, key, lifetime: 10 * YEAR });
}

export function issueServer(authority: Pick<Identity, "key">, hosts: string[], digest?: Digest): Identity {
  const names = hosts.map((host) =>
    isIPv4(host) ? der.implicit(7, Buffer.from(host.split(".").map(Number))) : der.implicit(2, Buffer.from(host)),
  );
  const extension = extensionOf(ALTERNATIVE_NAMES, der.sequence(...names));
  return issue({ commonName: "kubernetes", extension, authority, digest });
}

export function issue(terms: Terms): Identity {
  const { commonName, organization, key = newKey(), digest = "sha256", issuedAt = Date.now(), lifetime = YEAR } = terms;
  const { authority = { key }, extension = extensionOf(BASIC_CONSTRAINTS, der.sequence()) } = terms;
  const algorithm = der.sequence(der.objectId(ECDSA_WITH[digest]));
  const body = der.sequence(
    der.explicit(0, der.integer(2)),
    // The leading 1 keeps the serial number positive.
    der.integer(1, ...randomBytes(15)),
    algorithm,
    der.sequence(attribute(COMMON_NAME, AUTHORITY_NAME)),
    der.sequence(der.utcTime(issuedAt - 5 * MINUTE), der.utcTime(issuedAt + lifetime)),
    der.sequence(...(organization ? [attribute(ORGANIZATION, organization)] : []), attribute(COMMON_NAME, commonName)),
    createPublicKey(key).export({ type: "spki", format: "der" }),
    der.explicit(3, der.sequence(extension)),
  );
  const signature = sign(digest, body, authority.key);
  return { cert: new X509Certificate(der.sequence(body, algorithm, der.bitString(signature))).toString(), key };
}
