import { createHmac, randomBytes } from "node:crypto";
import { getKeys } from "micro-key-producer/ssh.js";
import ssh2, { type ParsedKey } from "ssh2";
import { vaultName } from "../../../../engine/secrets.ts";
import { hostKeyOf } from "../../../../vendors/ssh/host-key.ts";
import { keyIdOf } from "../memo.ts";
import type { MachineSession } from "./session.ts";

const SEED_BYTES = 32;

const publicHalf = (privateKey: string): string =>
  hostKeyOf(([ssh2.utils.parseKey(privateKey)].flat()[0] as ParsedKey).getPublicSSH());

/** Each cluster has a key of its own, so that one cluster's key opens no other's machines. Gives the public half. */
export async function makeClusterKey({ around: { vault, context, scope }, memo }: MachineSession): Promise<string> {
  const id = keyIdOf(scope.mark);
  // A new one would not open the machines that exist.
  if (memo.machines.every(({ id }) => id === undefined))
    await vault.create(vaultName.sshKey(id), getKeys(randomBytes(SEED_BYTES), scope.prefix).privateKey);
  return publicHalf(await context.ssh.clusterKey(id));
}

/** The host key that a machine is made with. It is derived, so that it is known before the create and stored nowhere. */
export async function firstHostKey(
  { around: { context, scope } }: MachineSession,
  name: string,
): Promise<Record<"privateKey" | "publicKey", string>> {
  const secret = await context.ssh.clusterKey(keyIdOf(scope.mark));
  const { privateKey } = getKeys(createHmac("sha256", secret).update(`first host key of ${name}`).digest());
  context.conceal(privateKey);
  return { privateKey, publicKey: publicHalf(privateKey) };
}

/** Any process on the machine can read this for as long as it lives, so it holds nothing but a key that is soon retired. */
export function userDataOf({ privateKey, publicKey }: Record<"privateKey" | "publicKey", string>): string {
  const config = {
    ssh_keys: { ed25519_private: privateKey, ed25519_public: publicKey },
    ssh_pwauth: false,
    disable_root: false,
  };
  return `#cloud-config\n${JSON.stringify(config)}\n`;
}
