import { ok, type SimulatedReply } from "../../reply.ts";
import type { KubeObject } from "../objects.ts";
import { parseSelector, selects, selectsFields } from "../selectors.ts";
import { keyOf } from "../store.ts";
import { type Call, existing } from "./call.ts";
import { refusal } from "./refusals.ts";

const META = "meta.k8s.io/v1";

export function get(call: Call): SimulatedReply {
  return ok(wantsMetadata(call) ? metadataOf(existing(call)) : existing(call));
}

export function list(call: Call): SimulatedReply {
  const { store, type, query } = call;
  if (query.watch) throw refusal(405, "MethodNotAllowed", "the simulated API cannot be watched");
  const after = Buffer.from(query.continue ?? "", "base64url").toString();
  const rest = matching(call).filter(({ metadata }) => keyOf(metadata) > after);
  const page = rest.slice(0, Number(query.limit) || undefined);
  const last = rest.length > page.length ? page.at(-1) : undefined;
  const metadata = {
    resourceVersion: String(store.state.revision),
    continue: last && Buffer.from(keyOf(last.metadata)).toString("base64url"),
  };
  if (wantsMetadata(call))
    return ok({ kind: "PartialObjectMetadataList", apiVersion: META, metadata, items: page.map(metadataOf) });
  // Only custom resources repeat their kind in a list.
  const named = type.isCustom ? { apiVersion: type.apiVersion } : { apiVersion: undefined, kind: undefined };
  const items = page.map((object) => ({ ...object, ...named }));
  return ok({ kind: `${type.kind}List`, apiVersion: type.apiVersion, metadata, items });
}

export function matching({ store, type, namespace, query }: Call): KubeObject[] {
  const [labels, fields] = [parseSelector(query.labelSelector ?? ""), parseSelector(query.fieldSelector ?? "")];
  return store
    .list(type, namespace)
    .filter((object) => selects(labels, object.metadata.labels) && selectsFields(fields, object))
    .sort((a, b) => (keyOf(a.metadata) < keyOf(b.metadata) ? -1 : 1));
}

function wantsMetadata({ headers }: Call): boolean {
  return headers.accept?.includes("as=PartialObjectMetadata") ?? false;
}

function metadataOf({ metadata }: KubeObject): KubeObject {
  return { kind: "PartialObjectMetadata", apiVersion: META, metadata };
}
