import { expect, it } from "vitest";
import * as z from "zod";
import { Kubernetes } from "../../../lambdas/vendors/kubernetes/client.ts";
import { SIMULATOR_TOKEN, startDigitalOceanSimulator } from "../../../local/simulators/digitalocean/index.ts";
import { folderWith } from "../../cli/fixtures.ts";

it("keeps a cluster's objects, address and credentials across a restart, and gives a new cluster its own", async (test) => {
  const options = { stateFile: `${folderWith(test)}/state.json`, durations: { createCluster: 0, addNodes: 0 } };
  let simulator = await startDigitalOceanSimulator(options);
  test.onTestFinished(() => simulator.stop());
  const call = async (path: string, body?: object) => {
    const headers = { authorization: `Bearer ${SIMULATOR_TOKEN}`, "content-type": "application/json" };
    const init = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
    return (await fetch(`${simulator.url}/v2/kubernetes/clusters${path}`, init)).json();
  };
  const create = async (name: string) => {
    const node_pools = [{ name: "web", size: "s-2vcpu-4gb", count: 1 }];
    const { kubernetes_cluster } = await call("", { name, region: "fra1", version: "latest", node_pools });
    const { server, certificate_authority_data, token } = await call(`/${kubernetes_cluster.id}/credentials`);
    return { server, certificateAuthority: certificate_authority_data, user: { token } };
  };
  const uidOf = async (access: Kubernetes["access"]) => {
    const api = new Kubernetes(access);
    return (await api.get("/api/v1/namespaces/kube-system", z.any()).finally(() => api.close())).metadata.uid;
  };

  const first = await create("first");
  const uid = await uidOf(first);
  await simulator.stop();
  simulator = await startDigitalOceanSimulator(options);
  expect(await uidOf(first)).toBe(uid);

  const second = await create("second");
  expect(await uidOf(second)).not.toBe(uid);
  expect(second.certificateAuthority).not.toBe(first.certificateAuthority);
  await expect(uidOf({ ...second, user: first.user })).rejects.toMatchObject({ status: 401 });
});
