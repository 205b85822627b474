import { parse } from "yaml";
import * as z from "zod";
import { toYaml } from "../../../schemas/values/yaml-text.ts";

export interface KubeconfigParts {
  /** The context is named after the cluster. */
  names: { cluster: string; user: string };
  server: string;
  /** The context's. */
  namespace?: string | undefined;
  /** Base64, as in a kubeconfig. */
  certificateAuthority: string;
  user: { token: string } | { "client-certificate-data": string; "client-key-data": string };
}

/** Built from parts, never passed on whole: a kubeconfig can name commands, which its user's kubectl would run. */
export function renderKubeconfig({ names, server, namespace, certificateAuthority, user }: KubeconfigParts): string {
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: names.cluster, cluster: { server, "certificate-authority-data": certificateAuthority } }],
    users: [{ name: names.user, user }],
    contexts: [{ name: names.cluster, context: { cluster: names.cluster, user: names.user, namespace } }],
    "current-context": names.cluster,
  };
  return toYaml(kubeconfig);
}

const kubeconfigSchema = z.object({
  clusters: z.tuple([
    z.object({ name: z.string(), cluster: z.object({ server: z.string(), "certificate-authority-data": z.string() }) }),
  ]),
  users: z.tuple([
    z.object({
      name: z.string(),
      user: z.union([
        z.object({ token: z.string() }),
        z.object({ "client-certificate-data": z.string(), "client-key-data": z.string() }),
      ]),
    }),
  ]),
});

/** The inverse of `renderKubeconfig`. */
export function parseKubeconfig(text: string): KubeconfigParts {
  const { clusters, users } = kubeconfigSchema.parse(parse(text, { prettyErrors: false }));
  const [{ name, cluster }] = clusters;
  return {
    names: { cluster: name, user: users[0].name },
    server: cluster.server,
    certificateAuthority: cluster["certificate-authority-data"],
    user: users[0].user,
  };
}
