import { toYaml } from "../../../schemas/values/yaml-text.ts";

export interface KubeconfigParts {
  /** The context is named after the cluster. */
  names: { cluster: string; user: string };
  server: string;
  /** Base64, as in a kubeconfig. */
  certificateAuthority: string;
  user: { token: string } | { "client-certificate-data": string; "client-key-data": string };
}

/** Built from parts, never passed on whole: a kubeconfig can name commands, which its user's kubectl would run. */
export function renderKubeconfig({ names, server, certificateAuthority, user }: KubeconfigParts): string {
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: names.cluster, cluster: { server, "certificate-authority-data": certificateAuthority } }],
    users: [{ name: names.user, user }],
    contexts: [{ name: names.cluster, context: { cluster: names.cluster, user: names.user } }],
    "current-context": names.cluster,
  };
  return toYaml(kubeconfig);
}
