import { X509Certificate } from "node:crypto";
import { MINUTE } from "../../../engine/clock.ts";

/** A controller's files in `pki/`, without their endings. k0s signs the second group anew each time that it starts. */
export const AUTHORITIES = ["ca", "front-proxy-ca", "etcd/ca"];
export const ISSUED = [
  ...["server", "k0s-api", "admin", "ccm", "scheduler", "konnectivity", "apiserver-kubelet-client"],
  ...["front-proxy-client", "apiserver-etcd-client", "etcd/server", "etcd/peer"],
];

/** k0s dates a certificate this far back. */
const BACKDATING = 5 * MINUTE;

export interface Certificate {
  name: string;
  issuedAt: number;
  endsAt: number;
  /** Whether the host has the key that signed it. */
  isRenewable: boolean;
}

/** `files` has each PEM text by name. `keys` names the authorities whose key is there. */
export function readCertificates(files: Map<string, string>, keys: string[]): Certificate[] {
  const parsed = new Map([...files].map(([name, text]) => [name, parseCertificate(text)]));
  const signers = keys.flatMap((name) => parsed.get(name) ?? []);
  return [...parsed].flatMap(([name, certificate]) => {
    if (certificate === undefined) return [];
    const isRenewable = ISSUED.includes(name) && signers.some(({ publicKey }) => certificate.verify(publicKey));
    const issuedAt = Date.parse(certificate.validFrom) + BACKDATING;
    return { name, issuedAt, endsAt: Date.parse(certificate.validTo), isRenewable };
  });
}

export function hasExpired(text: string, now: number): boolean {
  const certificate = parseCertificate(text);
  return certificate !== undefined && Date.parse(certificate.validTo) <= now;
}

/** Whether no more than that share of its life is left. */
export function isExpiring({ issuedAt, endsAt }: Certificate, now: number, share: number): boolean {
  return endsAt - now <= (endsAt - issuedAt) * share;
}

/** Undefined for a damaged one, which k0s replaces by itself. */
function parseCertificate(text: string): X509Certificate | undefined {
  try {
    return new X509Certificate(text);
  } catch {
    return undefined;
  }
}
