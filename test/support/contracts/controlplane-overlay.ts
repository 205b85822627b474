import { at, type Schema } from "./openapi.ts";

const TEXT = { type: "string" };
const NUMBER = { type: "number" };
const TOGGLE = { type: "object" };
const ANY_OBJECT = { type: "object", additionalProperties: true };
const PRIMITIVE = { type: ["string", "number", "boolean"] };

/** Corrects, in place, where the operator's schemas disagree with the server's published validation rules. */
export function correctControlPlane(schemas: Record<string, Schema>): void {
  /** The fields of the object, or of the list's items, at a dotted path. */
  const fields = (path: string) => {
    const root = { properties: schemas };
    const own = (schema: Schema) => at<Record<string, Schema>>(schema.items ?? schema, "properties");
    return own(path.split(".").reduce<Schema>((schema, name) => at(own(schema), name), root));
  };
  const amend = (path: string, change: Record<string, Schema>) => Object.assign(fields(path), change);

  // Newer than the operator.
  const config = "mk8s.spec.addOns.byok.config";
  const kubevirt = { type: "object", properties: { scratchSpaceStorageClass: TEXT } };
  amend("mk8s.spec.addOns", { kata: TOGGLE, nodeLocalDns: TOGGLE, kubevirt });
  amend(config, { maintainer: { type: "object", properties: { env: at(fields(`${config}.actuator`), "env") } } });
  amend(`${config}.middlebox`, { ingressReplicas: NUMBER });
  for (const provider of Object.keys(fields("mk8s.spec.provider"))) {
    amend(`mk8s.spec.provider.${provider}.nodePools`, { maxPods: NUMBER });
  }
  amend("mk8s.spec.provider.hetzner.dedicatedServerNodePools", { maxPods: NUMBER });
  // A trial carries a field that the server must refuse.
  amend("mk8s.spec", { slipwayTrial: { const: true } });
  amend("gvc.spec", { aliasWorkloadLink: TEXT });

  // The operator's generator writes "string" wherever the server takes more than one type.
  for (const kind of ["mk8s", "gvc", "location"]) {
    amend(kind, { tags: { type: "object", additionalProperties: { type: [...PRIMITIVE.type, "null"] } } });
  }
  amend("gvc.spec.staticPlacement.locationQuery.spec.terms", { value: PRIMITIVE });
  const remoteWrite = `${config}.monitoring.remoteWrite`;
  for (const name of ["azuread", "google_iam", "oauth2", "queue_config", "sigv4", "tls_config"]) {
    amend(remoteWrite, { [name]: ANY_OBJECT });
  }
  amend(remoteWrite, { write_relabel_configs: { type: "array", items: ANY_OBJECT } });
  for (const name of ["clusters", "http", "network"]) {
    amend("gvc.spec.sidecar.envoy", { [name]: { type: "array", items: ANY_OBJECT } });
  }
}
