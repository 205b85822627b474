import * as z from "zod";
import { ACCESS_NAMESPACE } from "../../../schemas/api/access.ts";
import type { Provider } from "../../engine/provider.ts";
import { type ClusterKind, inside } from "../../vendors/kubernetes/entrance.ts";
import { issueToken, removeIdentity } from "./identities.ts";
import { revokingBeforeOrphaning } from "./orphan.ts";

export function withAccess(provider: Provider, cluster: ClusterKind): Provider {
  return revokingBeforeOrphaning(withIdentities(provider, cluster), cluster);
}

function withIdentities(provider: Provider, { enter }: ClusterKind): Provider {
  return {
    ...provider,
    access: {
      ...provider.access,
      withIdentities: (cluster, context, work) =>
        inside(enter(cluster, context), async (api) => {
          // A read comes first, so that nothing goes on record for a cluster that does not answer.
          const hasNamespace = (await api.get(`/api/v1/namespaces/${ACCESS_NAMESPACE}`, z.object({}))) !== undefined;
          return work({
            async issueToken(identity, seconds) {
              const token = await issueToken(api, identity, { seconds, hasNamespace });
              context.conceal(token);
              return token;
            },
            remove: (identity) => removeIdentity(api, identity),
          });
        }),
    },
  };
}
