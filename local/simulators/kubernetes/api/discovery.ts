import { ok, type SimulatedReply } from "../../reply.ts";
import type { ResourceType } from "../kinds.ts";
import type { DeprecatedUse } from "../objects.ts";
import type { ObjectStore } from "../store.ts";

const VERBS = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];
const DEPRECATED = "apiserver_requested_deprecated_apis";

/** What the server says about itself. Undefined for any other path. */
export function describeServer(store: ObjectStore, gitVersion: string, path: string): SimulatedReply | undefined {
  const [major, minor] = gitVersion.slice(1).split(".");
  if (["/readyz", "/livez", "/healthz"].includes(path)) return ok("ok");
  if (path === "/version") return ok({ major, minor, gitVersion, platform: "linux/amd64" });
  if (path === "/metrics") return ok(metrics(store.state.deprecatedUses));
  if (path === "/api") return ok({ kind: "APIVersions", versions: ["v1"] });
  if (path === "/apis") return ok({ kind: "APIGroupList", apiVersion: "v1", groups: groupsOf(store.types()) });
  const types = store.types().filter(({ group, apiVersion }) => path === `/${group ? "apis" : "api"}/${apiVersion}`);
  const resources = types.flatMap(({ plural, kind, namespaced, hasStatus }) => [
    { name: plural, singularName: kind.toLowerCase(), namespaced, kind, verbs: VERBS },
    ...(hasStatus
      ? [{ name: `${plural}/status`, singularName: "", namespaced, kind, verbs: ["get", "patch", "update"] }]
      : []),
  ]);
  return types[0] && ok({ kind: "APIResourceList", apiVersion: "v1", groupVersion: types[0].apiVersion, resources });
}

function groupsOf(types: ResourceType[]): object[] {
  return [...new Set(types.flatMap(({ group }) => group || []))].map((name) => {
    const served = new Set(types.flatMap(({ group, version }) => (group === name ? version : [])));
    const versions = [...served].map((version) => ({ groupVersion: `${name}/${version}`, version }));
    return { name, versions, preferredVersion: versions[0] };
  });
}

function metrics(uses: DeprecatedUse[]): string {
  const lines = uses.map(
    ({ group, removedIn, resource, version }) =>
      `${DEPRECATED}{group="${group}",removed_release="${removedIn}",resource="${resource}",subresource="",version="${version}"} 1\n`,
  );
  return `# TYPE ${DEPRECATED} gauge\n${lines.join("")}`;
}
