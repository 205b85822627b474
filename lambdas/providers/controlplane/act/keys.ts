import { SECOND } from "../../../engine/clock.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { renderKubeconfig } from "../../../engine/toolkit/kubeconfig.ts";
import { nameOfKey } from "../../../vendors/controlplane/client.ts";
import { apiServerUrl } from "../kinds.ts";
import type { CplnInputFor, KubeconfigSource } from "../model.ts";
import { type CplnSession, readOwn, retryingConflicts, waiting } from "./session.ts";

export async function issueKubeconfig(
  { resource, context, attempt }: CplnSession,
  { account, seconds, previous }: CplnInputFor<"issue-kubeconfig">,
): Promise<ActResult> {
  const { api } = resource;
  const cluster = await readOwn(resource);
  const server = apiServerUrl(cluster);
  const certificates = server && (await api.certificateAuthority(cluster.name));
  if (!server || !certificates) return waiting(attempt, "the cluster has no certificate yet");

  // The account is recorded first, so that a key can be found and revoked even if the reply is lost.
  await context.remember((memo) => ({ ...memo, keyAccounts: [...new Set([...(memo.keyAccounts ?? []), account])] }));
  // Clusters that share the account may add their keys at the same moment.
  const token = await retryingConflicts(api.addKey(account, resource.keyDescription));
  context.conceal(token);
  const name = `${api.org}/${cluster.name}/${cluster.alias}`;
  const kubeconfig = renderKubeconfig({
    names: { cluster: name, user: `${name}/${account}` },
    server,
    certificateAuthority: Buffer.from(certificates).toString("base64"),
    user: { token },
  });
  const source: KubeconfigSource = { clusterId: cluster.id, account, seconds, key: nameOfKey(token), previous };
  await context.storeKubeconfig(kubeconfig, {
    expiresAt: context.clock.now() + seconds * SECOND,
    source: JSON.stringify(source),
  });
  return DONE;
}

export async function revoke({ resource }: CplnSession, { account, keys }: CplnInputFor<"revoke">): Promise<ActResult> {
  const present = resource
    .ownKeyNames((await resource.api.listKeys(account)) ?? [])
    .filter((name) => keys.includes(name));
  if (present.length > 0) await retryingConflicts(resource.api.dropKeys(account, present));
  return DONE;
}
