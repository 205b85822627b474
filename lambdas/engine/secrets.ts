import { createHmac } from "node:crypto";
import pLimit from "p-limit";
import { type Resource, secretsOf } from "../../schemas/kinds/resource.ts";
import type { CredentialRef } from "../../schemas/kinds/vendors.ts";
import { withValueAt } from "../../schemas/values/path.ts";
import { SlipwayError } from "./errors.ts";
import { randomId } from "./ids.ts";
import type { Ports, Vault } from "./ports.ts";

/** Each sort of secret has a folder of its own, and a name has no slash, so a spec can reach only `secrets/`. */
export const VAULT_FOLDERS = {
  secrets: "secrets/",
  credentials: "credentials/",
  kubeconfigs: "kubeconfigs/",
  sshKeys: "ssh-keys/",
} as const;

export const vaultName = {
  secret: (name: string): string => `${VAULT_FOLDERS.secrets}${name}`,
  credential: ({ provider, name }: CredentialRef): string => `${VAULT_FOLDERS.credentials}${provider}/${name}`,
  // By uid, because Secrets Manager holds on to a deleted name for a while.
  kubeconfig: (uid: string): string => `${VAULT_FOLDERS.kubeconfigs}${uid}`,
  sshKey: (id: string): string => `${VAULT_FOLDERS.sshKeys}${id}`,
};

/** One after another, the secrets of 1,000 hosts would outlast a request. */
export const VAULT_CALLS_AT_ONCE = 10;

export const SERVICE_KEYS = { naming: "service/naming-key", webhook: "service/webhook-key" } as const;

/** Starts the name of a secret that arrived inside a spec. */
export const INLINE_PREFIX = "inline-";

/** Moves inline secrets to the vault, and returns the resource with references in their place. */
export async function storeInlineSecrets(vault: Vault, resource: Resource): Promise<Resource> {
  const { named, values } = await nameSecrets(vault, resource);
  await pLimit(VAULT_CALLS_AT_ONCE).map(values, ([name, value]) => vault.create(vaultName.secret(name), value));
  return named;
}

/**
 * The resource as it would be stored, and the values that its new references stand for. A name is a keyed hash of the
 * value: equal values are stored once, none is ever replaced, and the name gives no way to guess the value.
 */
export async function nameSecrets(
  vault: Vault,
  resource: Resource,
): Promise<{ named: Resource; values: Map<string, string> }> {
  const inline = secretsOf(resource).flatMap(({ path, value }) => (typeof value === "string" ? [{ path, value }] : []));
  if (inline.length === 0) return { named: resource, values: new Map() };

  const key = await serviceKey(vault, SERVICE_KEYS.naming);
  const nameOf = (value: string): string =>
    INLINE_PREFIX + createHmac("sha256", key).update(value).digest("hex").slice(0, 32);
  return {
    named: inline.reduce((named, { path, value }) => withValueAt(named, path, { secretRef: nameOf(value) }), resource),
    values: new Map(inline.map(({ value }) => [nameOf(value), value])),
  };
}

/** 32 random bytes in hex, which are made on first use. */
export async function serviceKey(vault: Vault, name: string): Promise<string> {
  const stored = await vault.get(name);
  if (stored !== undefined) return stored;
  await vault.create(name, randomId(32));
  // Read back, since another request may have created it first.
  const key = await vault.get(name);
  if (key === undefined) throw new Error(`The secret store does not show ${name} yet.`);
  return key;
}

export async function readCredential(
  ports: Pick<Ports, "vault" | "presetCredential">,
  credential: CredentialRef,
): Promise<string> {
  const value = ports.presetCredential?.(credential) ?? (await ports.vault.get(vaultName.credential(credential)));
  if (value !== undefined) return value;
  const { provider, name } = credential;
  throw new SlipwayError("CredentialMissing", `The service has no ${provider} credential named "${name}".`, {
    remedy: `Store one with: slipway credential set ${provider} --name ${name}`,
  });
}

export async function readSecret(vault: Vault, name: string): Promise<string> {
  const value = await vault.get(vaultName.secret(name));
  if (value !== undefined) return value;
  throw missingSecret(name);
}

export function missingSecret(name: string): SlipwayError {
  return new SlipwayError("SecretMissing", `The service has no secret named "${name}".`, {
    remedy: name.startsWith(INLINE_PREFIX) ? "Apply the file again." : `Store it with: slipway secret set ${name}`,
  });
}
