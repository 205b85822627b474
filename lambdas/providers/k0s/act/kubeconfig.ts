import * as z from "zod";
import { SECOND } from "../../../engine/clock.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { renderKubeconfig } from "../../../engine/toolkit/kubeconfig.ts";
import type { Kubernetes } from "../../../vendors/kubernetes/client.ts";
import { sh } from "../../../vendors/ssh/script.ts";
import { ACCOUNT, ACCOUNT_PATH, accountIn, BINDING_PATH, identifiedSchema, kubeconfigSource } from "../break-glass.ts";
import type { KubeconfigInput } from "../input.ts";
import type { HostSession } from "./session.ts";

const LIFE_SECONDS = 7 * 24 * 60 * 60;

/** The API server may shorten the life. It is counted from now, since the cluster's clock may differ. */
const tokenSchema = z.object({
  spec: z.object({ expirationSeconds: z.number() }),
  status: z.object({ token: z.string() }),
});

export async function storeKubeconfig(session: HostSession, input: KubeconfigInput): Promise<ActResult> {
  const { remote, context, apis } = session;
  const host = session.host(input.host);
  const script = sh`sha256sum <${`${host.paths.data}/pki/ca.crt`}`;
  const caDigest = (await remote.run(host, { purpose: "read the authority", script })).get("output")?.split(" ")[0];

  await apis.use(host, async (api) => {
    const account = await ensureAccount(api, input.account);
    const body = {
      apiVersion: "authentication.k8s.io/v1",
      kind: "TokenRequest",
      spec: { expirationSeconds: LIFE_SECONDS },
    };
    const { spec, status } = await api.send("POST", `${ACCOUNT_PATH}/token`, tokenSchema, { body });
    context.conceal(status.token);
    const { names, server } = input;
    const { certificateAuthority } = api.access;
    await context.storeKubeconfig(renderKubeconfig({ names, server, certificateAuthority, user: status }), {
      expiresAt: context.clock.now() + spec.expirationSeconds * SECOND,
      source: kubeconfigSource(input, caDigest, account),
    });
  });
  return DONE;
}

/** Tokens that were revoked must stay so. An account that lost its binding, or that a restore brought back, is replaced. */
async function ensureAccount(api: Kubernetes, expected: string | undefined): Promise<string> {
  const found = await accountIn(api);
  if (found && found === (expected ?? found)) return found;
  await api.delete(ACCOUNT_PATH);
  const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: ACCOUNT, automountServiceAccountToken: false };
  const { metadata } = await api.apply(ACCOUNT_PATH, account, identifiedSchema);
  const binding = {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRoleBinding",
    metadata: { name: ACCOUNT.name },
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "cluster-admin" },
    subjects: [{ kind: "ServiceAccount", ...ACCOUNT }],
  };
  await api.apply(BINDING_PATH, binding, z.unknown());
  return metadata.uid;
}
