import { secretSchema } from "../../../../schemas/kinds/fields.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { TRY_AGAIN } from "../../../vendors/ssh/remote.ts";
import { sh } from "../../../vendors/ssh/script.ts";
import { asOwner, FILES, kubectl } from "../host/linux/layout.ts";
import type { InputOf } from "../input.ts";
import { manifestSecretsDigest, revealConfig } from "../secrets.ts";
import type { HostSession } from "./session.ts";

/** Tried again for a while, since an object may need a kind that an earlier one, or a Helm chart, is still bringing. */
export async function applyManifests(
  { remote, context, host, spec, mark }: HostSession,
  input: InputOf<"manifests">,
): Promise<ActResult> {
  const textOf = async (manifest: unknown): Promise<string> => {
    const secret = secretSchema.safeParse(manifest).data;
    return secret === undefined ? JSON.stringify(await revealConfig(context, manifest)) : await context.reveal(secret);
  };
  // The comment keeps kubectl from taking the stream for JSON.
  const documents = ["# Slipway", ...(await Promise.all(input.manifests.map(textOf)))];
  const secrets = spec && (await manifestSecretsDigest(context, spec));
  // When a change is refused, kubectl quotes the whole object as JSON, a form in which a secret is not recognised.
  const script = sh`
    ${asOwner(mark)}
    read -r secrets
    if words=$(${kubectl(host(input.host), 60)} apply -f - 2>&1 >/dev/null); then
      umask 077; echo "$secrets" >${FILES.manifests}; exit 0
    fi
    printf '%s\n' "$words" | sed -e '/^Object: /d' -e 's/{".*/(hidden)/' -e 's/map\[.*/(hidden)/' >&2
    exit ${TRY_AGAIN}`;
  await remote.run(host(input.host), {
    purpose: "apply the manifests",
    script,
    stdin: `${secrets ?? ""}\n${documents.join("\n---\n")}`,
    seconds: 300,
    remedy: "Correct the manifest, and apply again.",
  });
  await context.remember((memo) => ({ ...memo, manifests: input.digest }));
  return DONE;
}
