import { type Flag, kubeletFlags, listFlag } from "../../../../schemas/kinds/k0s/flags.ts";

// What flags say of a Node. The kubelet acts on them only when it first registers one.

export const NODE_FLAGS = ["--labels", "--taints"];
export const KUBELET_NODE_FLAGS = ["--node-labels", "--register-with-taints"];

/** The labels in Kubernetes' own domains that a kubelet may give itself. With any other, it does not start. */
const OWN_DOMAIN = /^([^/]*\.)?(kubernetes|k8s)\.io\//;
const ALLOWED = new RegExp(
  [
    String.raw`^([^/]*\.)?(kubelet|node)\.kubernetes\.io/`,
    String.raw`^kubernetes\.io/(hostname|os|arch)$`,
    String.raw`^beta\.kubernetes\.io/(os|arch|instance-type)$`,
    String.raw`^(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region)$`,
  ].join("|"),
);

const NAME = String.raw`[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?`;
const LABEL = `([a-z0-9]([a-z0-9.-]*[a-z0-9])?/)?${NAME}(=(${NAME})?)?`;
const VALID_LABEL = new RegExp(`^${LABEL}$`);
const VALID_TAINT = new RegExp(`^${LABEL}:(NoSchedule|PreferNoSchedule|NoExecute)$`);

function itemsOf(flags: Flag[], own: string, kubelets: string): string[] {
  return [...listFlag(flags, own), ...listFlag(kubeletFlags(flags), kubelets)];
}

const labelItems = (flags: Flag[]): string[] => itemsOf(flags, "--labels", "--node-labels");
const taintItems = (flags: Flag[]): string[] => itemsOf(flags, "--taints", "--register-with-taints");

export function labelsIn(flags: Flag[]): Map<string, string> {
  return new Map(labelItems(flags).map((item) => [item.split("=")[0] ?? "", item.split("=")[1] ?? ""]));
}

/** Values by `key:Effect`. */
export function taintsIn(flags: Flag[]): Map<string, string> {
  return new Map(taintItems(flags).map((item) => [item.replace(/=.*:/, ":"), /=(.*):/.exec(item)?.[1] ?? ""]));
}

/** Those on which a kubelet would not start. */
export function malformedIn(flags: Flag[]): string[] {
  return [
    ...labelItems(flags).filter((item) => !VALID_LABEL.test(item)),
    ...taintItems(flags).filter((item) => !VALID_TAINT.test(item)),
  ];
}

/** A flag without the labels that only the API may set. */
export function withoutReserved(flag: Flag): Flag[] {
  if (flag.name !== "--labels" && flag.name !== "--node-labels") return [flag];
  const isReserved = (key = ""): boolean => OWN_DOMAIN.test(key) && !ALLOWED.test(key);
  const kept = flag.value.split(",").filter((item) => !isReserved(item.trim().split("=")[0]));
  return kept.length > 0 ? [{ ...flag, value: kept.join(",") }] : [];
}
