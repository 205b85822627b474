import { SlipwayError } from "../../engine/errors.ts";
import type { ObserveContext } from "../../engine/provider.ts";
import { ControlPlane, ownerOfKey } from "../../vendors/controlplane/client.ts";

export interface CplnSettings {
  endpoint: string;
  /** For a token that does not say which org it belongs to. */
  defaultOrg: string | undefined;
}

export async function connect(
  { endpoint, defaultOrg }: CplnSettings,
  context: ObserveContext,
  wantedOrg: string | undefined,
): Promise<ControlPlane> {
  const token = await context.credential();
  const owner = ownerOfKey(token);
  const org = wantedOrg ?? owner?.org ?? defaultOrg;
  if (org === undefined) {
    throw new SlipwayError("OrgUnknown", "The token does not say which Control Plane org it belongs to.", {
      remedy: "Name the org in spec.org, or store a service account key with: slipway credential set controlplane",
    });
  }
  // With another org's token, a 404 would be mistaken for a deletion.
  if (owner && owner.org !== org) {
    throw new SlipwayError("WrongAccount", `The token belongs to org ${owner.org}, and the resource to org ${org}.`, {
      remedy: "Name a credential of that org in the spec. To move a resource, delete it and apply it again.",
    });
  }
  return new ControlPlane({ apiUrl: endpoint, token, clock: context.clock, answerBy: context.answerBy }, org);
}
