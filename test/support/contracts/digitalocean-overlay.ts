import { at, type Document, type Operation, type Schema } from "./openapi.ts";

const ref = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });

/** Corrects, in place, where DigitalOcean's document disagrees with its own clients: godo, doctl and Terraform's. */
export function correctDigitalOcean(document: Document): void {
  const { schemas } = document.components;
  const fields = (name: string) => at<Record<string, Schema>>(schemas, name, "properties");
  const amend = (path: string, change: Schema) => Object.assign(at(schemas, ...path.split(".")), change);
  const upgrade = at(document.paths, "/v2/kubernetes/clusters/{cluster_id}/upgrade", "post", "requestBody");

  // Too strict. A PUT is a merge, and an autoscaling pool's count belongs to the autoscaler.
  amend("cluster_update", { required: [] });
  amend("kubernetes_node_pool_update", { required: [] });
  amend("kubernetes_node_pool", {
    required: ["name", "size"],
    if: { required: ["auto_scale"], properties: { auto_scale: { const: true } } },
    else: { required: ["count"] },
  });
  // The document has an underscore and doctl a hyphen. Which one the API takes is not known.
  at<string[]>(fields("cluster_autoscaler_configuration"), "expanders", "items", "enum").push("least-waste");
  // godo sends null for what is not set.
  for (const name of ["control_plane_firewall", "cluster_autoscaler_configuration"]) {
    for (const field of Object.values(fields(name))) field.nullable = true;
  }
  for (const { properties } of Object.values(schemas)) if (properties?.enabled) properties.enabled.nullable = true;

  // Missing, though godo has them or real replies show them.
  for (const name of ["cluster", "cluster_read", "cluster_update"]) {
    fields(name).amd_gpu_dra_driver = ref("amd_gpu_device_plugin");
    fields(name).nvidia_gpu_dra_driver = ref("nvidia_gpu_device_plugin");
  }
  for (const name of ["cluster", "cluster_read"]) {
    fields(name).registries = { ...at(fields("cluster_read"), "registries"), readOnly: true };
    fields(name).supported_features = { type: "array", items: { type: "string" }, readOnly: true };
    at<string[]>(fields(name), "status", "properties", "state", "enum").push("invalid");
  }
  // Beside the size, because both are fixed at creation.
  fields("kubernetes_node_pool_size").gpu_partition_mode = {
    enum: ["AMD_PARTITION_MODE_SPX_NPS1", "AMD_PARTITION_MODE_DPX_NPS2"],
  };
  amend("node.properties.status.properties", { message: { type: "string" } });
  at<Operation>(document.paths, "/v2/kubernetes/clusters/{cluster_id}/node_pools", "get").parameters?.push(
    { $ref: "#/components/parameters/page" },
    { $ref: "#/components/parameters/per_page" },
  );
  // The subnets are godo's, and the gateways are in a part of the document that this one leaves out.
  const members = at<Operation>(document.paths, "/v2/vpcs/{vpc_id}/members", "get");
  const listOf = (key: string, parameters: Operation["parameters"]) => {
    const schema = { type: "object", required: [key], additionalProperties: true };
    const responses = { ...members.responses, 200: { content: { "application/json": { schema } } } };
    return { get: { parameters, responses } };
  };
  const paging = ["page", "per_page"].map((name) => ({ $ref: `#/components/parameters/${name}` }));
  Object.assign(document.paths, {
    "/v2/vpcs/{vpc_id}/subnets": listOf("vpc_subnets", [{ $ref: "#/components/parameters/vpc_id" }, ...paging]),
    "/v2/vpc_nat_gateways": listOf("vpc_nat_gateways", paging),
  });

  // Too lax. Each of these lets through something that cannot work.
  at(upgrade, "content", "application/json", "schema").required = ["version"];
  amend("cluster_registry", { required: ["cluster_uuids"] });
  amend("cluster_registries", { required: ["cluster_uuids"] });
  amend("kubernetes_node_pool_taint", { required: ["key", "effect"] });
  amend("cluster.properties.node_pools", { minItems: 1 });
  amend("kubernetes_node_pool_base.properties.count", { minimum: 0 });
  amend("kubernetes_node_pool_base.properties.min_nodes", { minimum: 0, maximum: { $data: "1/max_nodes" } });
  amend("kubernetes_node_pool_base.properties.labels", { additionalProperties: { type: "string" } });
  // One of the document's alternatives is the empty schema, which takes anything.
  fields("page_links").pages = { allOf: [ref("forward_links"), ref("backward_links")] };
}
