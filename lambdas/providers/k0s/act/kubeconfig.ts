import { X509Certificate } from "node:crypto";
import { SECOND } from "../../../engine/clock.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { renderKubeconfig } from "../../../engine/toolkit/kubeconfig.ts";
import { TRY_AGAIN } from "../../../vendors/ssh/remote.ts";
import { section, sh } from "../../../vendors/ssh/script.ts";
import { type KubeconfigInput, kubeconfigSource } from "../input.ts";
import type { HostSession } from "./session.ts";

export async function storeKubeconfig(
  { remote, context, host: hostOf }: HostSession,
  input: KubeconfigInput,
): Promise<ActResult> {
  const host = hostOf(input.host);
  const { binary, data } = host.paths;
  // k0s keeps what it has signed, and up to 1.34 hands that out again if the authority is a custom one.
  const forget = sh`rm -f ${["crt", "key"].map((ending) => `${data}/pki/slipway-admin.${ending}`)}`;
  const create = sh`${forget}; ${binary} kubeconfig create slipway-admin --groups=system:masters`;
  const script = sh`
    ${input.renews ? create : sh`${binary} kubeconfig admin`} --data-dir=${data} || exit ${TRY_AGAIN}
    ${section("time")}; date +%s
    ${section("ca")}; sha256sum <${`${data}/pki/ca.crt`}`;
  const sections = await remote.run(host, { purpose: "read the admin kubeconfig", script });
  const admin = sections.get("output") ?? "";
  context.conceal(admin);

  const unusable = (reason: string): SlipwayError =>
    new SlipwayError("KubeconfigUnusable", `The admin kubeconfig on ${host.id} ${reason}.`, {
      host: host.id,
      remedy: "Restart k0s there, which issues a new one. Then carry on with: slipway reconcile",
    });
  const field = (name: string): string => {
    const value = new RegExp(`${name}: "?([A-Za-z0-9+/=]+)`).exec(admin)?.[1];
    if (value === undefined) throw unusable(`has no ${name}`);
    return value;
  };
  const certificate = field("client-certificate-data");
  // The host's clock is the one that issues and checks it.
  const endsAt = Date.parse(new X509Certificate(Buffer.from(certificate, "base64")).validTo);
  const life = endsAt - Number(sections.get("time")) * SECOND;
  if (!(life > 0)) throw unusable("has expired");

  const kubeconfig = renderKubeconfig({
    names: input.names,
    server: input.server,
    certificateAuthority: field("certificate-authority-data"),
    user: { "client-certificate-data": certificate, "client-key-data": field("client-key-data") },
  });
  await context.storeKubeconfig(kubeconfig, {
    expiresAt: context.clock.now() + life,
    source: kubeconfigSource(input, sections.get("ca")?.split(" ")[0]),
  });
  return DONE;
}
