import { digestOf } from "../../../engine/ids.ts";
import { isKubeconfigDue } from "../../../engine/provider.ts";
import type { CplnObject } from "../../../vendors/controlplane/client.ts";
import { type CplnSpec, parseKubeconfigSource } from "../model.ts";
import { action, type CplnAction, type CplnDraft, type PlanContext } from "./draft.ts";

const WEEK_SECONDS = 7 * 24 * 3600;

const asUpkeep = (step: CplnAction): CplnAction => ({ ...step, upkeep: true });

/** Revokes every key of this resource's but those `inUse`, and so also one whose reply was lost. */
export function revocations({ keys }: PlanContext, inUse: (string | undefined)[] = []): CplnAction[] {
  return [...keys].flatMap(([account, names]) => {
    const unused = names.filter((name) => !inUse.includes(name));
    const summary = `Revoke ${unused.length === 1 ? "an unused key" : `${unused.length} unused keys`} of service account ${account}`;
    return unused.length > 0
      ? [action(`revoke:${digestOf(unused)}`, summary, { do: "revoke", account, keys: unused })]
      : [];
  });
}

/** A key never expires by itself. Each is replaced at half of the kubeconfig's life, and revoked at the next renewal. */
export function planKubeconfig(context: PlanContext, spec: CplnSpec, cluster: CplnObject | undefined): CplnDraft {
  const { target, keys, ownAccount, now } = context;
  const { kubeconfigServiceAccount: account } = spec;
  const stored = target.kubeconfig;
  const source = parseKubeconfigSource(stored);
  const memo = {
    keyAccounts: [...keys].filter(([name, own]) => name === account || own.length > 0).map(([name]) => name),
  };
  const refuse = (message: string, remedy: string): CplnDraft => ({
    refusals: [{ field: "spec.kubeconfigServiceAccount", message, remedy }],
  });

  if (account === undefined) {
    const drop = stored ? [action("drop-kubeconfig", "Remove the kubeconfig", { do: "drop-kubeconfig" })] : [];
    return { memo, stages: [[...drop, ...revocations(context)].map(asUpkeep)] };
  }
  if (account === ownAccount) {
    return refuse(`${account} is Slipway's own service account.`, "Name one that may use only this cluster.");
  }
  if (!keys.has(account)) {
    return refuse(
      `The org has no service account ${account}.`,
      `Make it with: cpln serviceaccount create --name ${account}`,
    );
  }

  const seconds = spec.kubeconfigExpireSeconds || WEEK_SECONDS;
  const works =
    source?.clusterId === cluster?.id && source?.account === account && keys.get(account)?.includes(source.key);
  const isDue = !works || source.seconds !== seconds || isKubeconfigDue(stored, stored?.source ?? "", now);
  const input = { do: "issue-kubeconfig", account, seconds, previous: works ? source.key : undefined } as const;
  const summary = `${stored ? "Renew" : "Store"} the kubeconfig, with a new key of service account ${account}`;
  const issue = isDue ? [action(`kubeconfig:${cluster?.id}:${stored?.issuedAt ?? "first"}`, summary, input)] : [];
  const stages = [revocations(context, [source?.key, source?.previous]), issue];
  // For a cluster that has yet to be made, it is part of the creation.
  return { memo, stages: cluster ? stages.map((stage) => stage.map(asUpkeep)) : stages };
}
