import { onTestFinished } from "vitest";
import * as z from "zod";
import { parseKubeconfig } from "../../lambdas/engine/toolkit/kubeconfig.ts";
import { Kubernetes } from "../../lambdas/vendors/kubernetes/client.ts";
import { startRuntime } from "../../local/embedded/runtime.ts";
import type { Access } from "../../schemas/api/access.ts";
import { Api } from "./api.ts";
import type { Admin } from "./kubernetes/admin.ts";
import type { World } from "./world.ts";

export const ALICE = "arn:aws:sts::111122223333:assumed-role/Developers/Alice@example.com";
export const BOB = "arn:aws:iam::111122223333:user/ops/bob";

export const ACCOUNTS = "/api/v1/namespaces/slipway-access/serviceaccounts";
const RBAC = "/apis/rbac.authorization.k8s.io/v1";

/** The same service, as someone else calls it. `env` points the CLI at it. */
export async function personIn({ storage, env, clock, logs }: World, user: string) {
  const record = (message: string, fields?: object) => void logs.push({ message, ...fields });
  const log = { info: record, error: record };
  const { url, token, stop } = await startRuntime({ storage, mode: "embedded", env, log, user, clock });
  onTestFinished(stop);
  const api = new Api((method, path, { body }) =>
    fetch(url + path, { method, body, headers: { Authorization: `Bearer ${token}` } }),
  );
  return { api, env: { SLIPWAY_ENDPOINT: url, SLIPWAY_TOKEN: token } };
}

/** `path` is like `view/doks/staging`. */
export const kubeconfigFor = (api: Api, path: string): Promise<string> => api.ok("GET", `/v1/kubeconfigs/${path}`);
export const accessIn = async (api: Api): Promise<Access[]> => (await api.ok("GET", "/v1/access")).items;
export const revoke = async (api: Api, body: object): Promise<Access[]> =>
  (await api.ok("POST", "/v1/revocations", body)).items;

export const tokenIn = (kubeconfig: string) => (parseKubeconfig(kubeconfig).user as { token: string }).token;

/** What the cluster answers the kubeconfig's holder: 200 for any success. With a body, the request is a POST. */
export function statusFor(kubeconfig: string, path: string, body?: object): Promise<number> {
  const cluster = new Kubernetes(parseKubeconfig(kubeconfig));
  return cluster
    .send(body ? "POST" : "GET", path, z.unknown(), { body })
    .then(
      () => 200,
      (error) => error.status ?? Promise.reject(error),
    )
    .finally(() => cluster.close());
}

/** The names of the accounts and bindings that stand for people. */
export async function identitiesIn(cluster: Pick<Admin, "list">): Promise<string[]> {
  const lists = await Promise.all(
    [ACCOUNTS, `${RBAC}/clusterrolebindings`, `${RBAC}/rolebindings`].map((path) => cluster.list(path)),
  );
  return lists.flat().flatMap(({ metadata }) => (metadata.annotations?.["slipway/person"] ? metadata.name : []));
}

export const storedGrants = async ({ storage }: World) => (await storage.table.list("access", "", undefined)).items;
