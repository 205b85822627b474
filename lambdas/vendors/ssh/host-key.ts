import { createHash } from "node:crypto";
import type { ServerHostKeyAlgorithm } from "ssh2";

const RSA: ServerHostKeyAlgorithm[] = ["rsa-sha2-512", "rsa-sha2-256", "ssh-rsa"];
const ALGORITHMS: ServerHostKeyAlgorithm[] = [
  "ssh-ed25519",
  "ecdsa-sha2-nistp256",
  "ecdsa-sha2-nistp384",
  "ecdsa-sha2-nistp521",
  ...RSA,
];

/** "type base64" */
export function hostKeyOf(wireKey: Buffer): string {
  return `${wireKey.subarray(4, 4 + wireKey.readUInt32BE(0))} ${wireKey.toString("base64")}`;
}

/** "type SHA256:fingerprint" */
export function fingerprint(hostKey: string): string {
  const [type, base64 = ""] = hostKey.split(" ");
  return `${type} SHA256:${createHash("sha256").update(base64, "base64").digest("base64").replace(/=+$/, "")}`;
}

/**
 * A host has several keys. Asking for the pinned one's type first avoids a false alarm, and the others follow so
 * that a host which has lost that type can say what it has now.
 */
export function algorithmsFor(pinned: string | undefined): ServerHostKeyAlgorithm[] {
  const type = pinned?.split(" ")[0];
  const preferred = type === "ssh-rsa" ? RSA : ALGORITHMS.filter((algorithm) => algorithm === type);
  return [...new Set([...preferred, ...ALGORITHMS])];
}
