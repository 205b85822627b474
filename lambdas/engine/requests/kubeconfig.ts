import { formatRef, KINDS, type Ref } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { NotFoundError } from "../errors.ts";
import type { Ports } from "../ports.ts";
import { vaultName } from "../secrets.ts";
import { existing } from "./accept.ts";

export async function readKubeconfig({ store, vault, log }: Ports, ref: Ref, reader: string): Promise<string> {
  const { uid, desired, kubeconfig: info } = existing(await store.resources.get(ref), ref);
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
  log.info("Kubeconfig read", { resource, reader });
  return kubeconfig;
}
