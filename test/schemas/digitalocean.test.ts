import { expect, it } from "vitest";
import { checkResource } from "../../schemas/kinds/resource.ts";
import { formatPath } from "../../schemas/values/path.ts";
import { aDoksCluster, pool } from "../support/specs.ts";

const web = (fields: object) => ({ nodePools: [{ name: "web", size: "s-2vcpu-4gb", ...fields }] });
const on = { enabled: true };

it.each([
  [web({}), "nodePools[0].nodeCount is required"],
  [web({ nodeCount: 1, maxNodes: 3 }), "nodePools[0].maxNodes means nothing without autoScale"],
  [web({ autoScale: true, minNodes: 1 }), "nodePools[0].maxNodes is required with autoScale"],
  [web({ autoScale: true, minNodes: 3, maxNodes: 2 }), "nodePools[0].maxNodes is too small"],
  [web({ autoScale: true, maxNodes: 2, nodeCount: 3 }), "nodePools[0].nodeCount is outside minNodes and maxNodes"],
  [web({ autoScale: true, maxNodes: 2 }), "nodePools has no nodes"],
  [web({ nodeCount: 1, labels: { "a b": "c" } }), 'nodePools[0].labels["a b"] is not a valid Kubernetes key'],
  [{ nodePools: [pool("web", 1), pool("web", 1)] }, "nodePools[1].name is also the name of nodePools[0]"],
  [{ externalNodePools: ["jobs"] }, "externalNodePools[0] is also the name of nodePools[1]"],
  [{ tags: ["slipway:a:b"] }, "tags[0] is a tag that DigitalOcean or Slipway sets"],
  [{ clusterSubnet: "10.1.0.0/20" }, "clusterSubnet needs serviceSubnet"],
  [{ controlPlaneFirewall: on }, "controlPlaneFirewall.enabled needs controlPlaneFirewall.allowedAddresses"],
  [{ sso: { enabled: false, required: true } }, "sso.required needs sso.enabled"],
  [
    { amdGpuDevicePlugin: on, amdGpuDraDriver: on },
    "amdGpuDraDriver.enabled cannot be on together with amdGpuDevicePlugin",
  ],
  [{ kubeconfigExpireSeconds: 60 }, "kubeconfigExpireSeconds is too short to be renewed in time"],
])("refuses %j", (spec, expected) => {
  const { problems } = checkResource(aDoksCluster(spec));
  expect(problems.map(({ path, message }) => `${formatPath(path.slice(1))} ${message}`)).toEqual([expected]);
});
