import { formatRef, KINDS, type Ref } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { NotFoundError } from "../errors.ts";
import { publish } from "../events.ts";
import { noteBreakGlass } from "../notifications/notices.ts";
import type { Ports } from "../ports.ts";
import type { KubeconfigInfo, ResourceRecord } from "../records.ts";
import { existing } from "../requests/accept.ts";
import { vaultName } from "../secrets.ts";
import { type KubeconfigParts, parseKubeconfig } from "../toolkit/kubeconfig.ts";
import { onRecord } from "./issue.ts";
import type { AccessRequest } from "./ports.ts";

// What is asked of the one worker that may read the stored kubeconfigs. Neither needs the cluster to answer.

/** All of the stored kubeconfig but its credential. */
export async function readAddress(ports: Ports, ref: Ref): Promise<Omit<KubeconfigParts, "user">> {
  const { names, server, certificateAuthority } = parseKubeconfig((await readStored(ports, ref)).kubeconfig);
  return { names, server, certificateAuthority };
}

export async function breakGlass(ports: Ports, request: Pick<AccessRequest, "cluster" | "person">): Promise<string> {
  const { person } = request;
  const { cluster, info, kubeconfig } = await readStored(ports, request.cluster);
  const terms = { via: "break-glass", end: info.expiresAt } as const;
  await onRecord(ports, { cluster, person, role: "admin" }, terms, async () => kubeconfig);
  const { kind, name, desired } = cluster;
  const resource = formatRef(cluster);
  const message = `${person} has read the stored admin credential of ${resource}.`;
  await noteBreakGlass(ports, cluster, person, message);
  await publish(ports, { kind, name, labels: desired.labels, person, message }, { resource });
  return kubeconfig;
}

async function readStored(
  { store, vault }: Ports,
  ref: Ref,
): Promise<{ cluster: ResourceRecord; info: KubeconfigInfo; kubeconfig: string }> {
  const cluster = existing(await store.resources.get(ref), ref);
  const { uid, desired, kubeconfig: info } = cluster;
  const resource = formatRef(ref);
  if (info === undefined) {
    const { spec } = await store.documents.get<Resource>(desired.revision);
    const reason = KINDS[ref.kind].whyNoKubeconfig?.(spec);
    if (reason) throw new NotFoundError(`${resource} ${reason.message}.`, reason.remedy);
    throw new NotFoundError(
      `${resource} has no kubeconfig yet.`,
      `See how far it is with: slipway describe ${resource}`,
    );
  }
  const kubeconfig = await vault.get(vaultName.kubeconfig(uid));
  if (kubeconfig === undefined) {
    // A check issues a new kubeconfig only if the record has none.
    await store.resources.update(ref, (current) =>
      current?.kubeconfig?.issuedAt === info.issuedAt ? { ...current, kubeconfig: undefined } : current,
    );
    throw new NotFoundError(
      `The kubeconfig of ${resource} is gone from the secret store.`,
      `Have a new one issued with: slipway reconcile ${resource}`,
    );
  }
  return { cluster, info, kubeconfig };
}
