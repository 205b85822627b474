import { createHash, createHmac, createPrivateKey, createPublicKey, type KeyObject, sign } from "node:crypto";
import type { ReceiverView } from "../../../../schemas/api/notify-routes.ts";
import { iso, SECOND } from "../../clock.ts";
import type { Vault } from "../../ports.ts";
import { SERVICE_KEYS, serviceKey } from "../../secrets.ts";
import type { Message, Receiver } from "../records.ts";

// Standard Webhooks: `v1` with a shared key, and otherwise `v2a`, whose public key anyone may be shown.

/** What precedes an Ed25519 seed in PKCS #8. */
const PKCS8_PREFIX = "302e020100300506032b657004220420";
const PUBLIC_KEY_BYTES = 32;

export function webhookBody(message: Message, service: string): object {
  const { type, at, incident, event, title, total, subjects, details } = message;
  return { type, timestamp: iso(at), data: { service, incident, event, title, total, subjects, details } };
}

export async function signatureHeaders(
  vault: Vault,
  { url: endpointId }: Receiver,
  { id, body, sharedKey }: { id: string; body: string; sharedKey: string | undefined },
): Promise<Record<string, string>> {
  // The receiver compares it with the real time.
  const timestamp = String(Math.floor(Date.now() / SECOND));
  const content = `${id}.${timestamp}.${body}`;
  const headers = (version: string, signature: Buffer): Record<string, string> => ({
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `${version},${signature.toString("base64")}`,
  });
  if (sharedKey) {
    const key = Buffer.from(sharedKey.replace(/^whsec_/, ""), "base64");
    return headers("v1", createHmac("sha256", key).update(content).digest());
  }
  const digest = createHash("sha256").update(`${endpointId}.${content}`).digest();
  return headers("v2a", sign(null, digest, await privateKey(vault)));
}

/** The endpoint's ID is the name of its URL's secret, which has no dot. */
export async function publicSignature(vault: Vault, receiver: Receiver): Promise<ReceiverView["signature"]> {
  const { to, url: endpointId, signingKey } = receiver;
  if (to !== "webhook" || signingKey || !endpointId) return undefined;
  const der = createPublicKey(await privateKey(vault)).export({ format: "der", type: "spki" });
  return { endpointId, publicKey: `whpk_${der.subarray(-PUBLIC_KEY_BYTES).toString("base64")}` };
}

async function privateKey(vault: Vault): Promise<KeyObject> {
  const seed = await serviceKey(vault, SERVICE_KEYS.webhook);
  return createPrivateKey({ key: Buffer.from(PKCS8_PREFIX + seed, "hex"), format: "der", type: "pkcs8" });
}
