import * as z from "zod";
import { isSecret, type KubernetesObject, titleOf } from "../../../../schemas/kinds/addon/objects.ts";
import { isRecord } from "../../../../schemas/values/path.ts";
import { asTransient, SlipwayError, TransientError } from "../../../engine/errors.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { Redactor } from "../../../engine/redactor.ts";
import type { Kubernetes } from "../../../vendors/kubernetes/client.ts";
import { addressOf, Discovery } from "../../../vendors/kubernetes/discovery.ts";
import { ApiBusy, ApiRefusal } from "../../../vendors/kubernetes/errors.ts";
import { inTiers, pathOf, withDataEncoded } from "../../../vendors/kubernetes/objects.ts";
import { sh } from "../../../vendors/ssh/script.ts";
import { asOwner, FILES } from "../host/linux/layout.ts";
import type { InputOf } from "../input.ts";
import { DEFAULT_NAMESPACE, keyOf, MANAGER, type Manifest, nameOf, readManifests } from "../manifests.ts";
import type { InventoryEntry } from "../memo.ts";
import { manifestSecretsDigest } from "../secrets.ts";
import { isAddOns, type Live, liveSchema, originOf, takeOverFromKubectl } from "./ownership.ts";
import type { HostSession } from "./session.ts";

const PATIENCE_SECONDS = 5 * 60;
/** What an object lacks, such as its kind or its namespace, a Helm chart may still be bringing. */
const MAY_PASS = [403, 404, 409, 429];

interface Found extends Manifest {
  path: string;
  live: Live | undefined;
  origin: InventoryEntry["origin"];
}

/** Each object is tried whatever became of the others, since a later one may be what an earlier one waits for. */
export async function applyManifests(session: HostSession, input: InputOf<"manifests">): Promise<ActResult> {
  const { remote, context, spec, mark, apis } = session;
  const host = session.host(input.host);
  const { manifests, problems } = await readManifests(context, input.manifests);
  if (problems[0]) throw new SlipwayError("ManifestRefused", `A manifest ${problems[0].message}`, problems[0]);
  const fromKubectl = session.inventory.filter(({ origin }) => origin === "kubectl").map(keyOf);

  await apis.use(host, async (api) => {
    const faults: SlipwayError[] = [];
    const each = async <Item extends Manifest, T>(items: Item[], work: (item: Item) => Promise<T>): Promise<T[]> => {
      const done: T[] = [];
      for (const item of items)
        await work(item).then(
          (result) => done.push(result),
          (error) => faults.push(faultOf(item, error)),
        );
      return done;
    };
    for (const tier of inTiers(manifests, ({ object }) => object)) {
      const discovery = new Discovery(api);
      const found = await each(tier, (manifest) => find(api, discovery, manifest, fromKubectl));
      if (found.length > 0) await record(session, found);
      await each(found, (item) => write(api, item));
    }
    if (faults[0]) throw faults.find((fault) => !(fault instanceof TransientError)) ?? faults[0];
  });

  const secrets = spec && (await manifestSecretsDigest(context, spec));
  const script = sh`${asOwner(mark)}; umask 077; cat >${FILES.manifests}`;
  await remote.run(host, { purpose: "note the manifests", script, stdin: `${secrets ?? ""}\n` });
  await context.remember((memo) => ({ ...memo, manifests: input.digest }));
  return DONE;
}

async function find(api: Kubernetes, discovery: Discovery, manifest: Manifest, fromKubectl: string[]): Promise<Found> {
  const { object } = manifest;
  const resource = await discovery.resourceOf(object);
  if (!resource) throw new ApiRefusal(404, `the cluster has no kind ${object.kind} in ${object.apiVersion}`);
  const path = pathOf(addressOf(object, resource, DEFAULT_NAMESPACE));
  const live = await api.get(path, liveSchema);
  if (live && isAddOns(live)) throw new ApiRefusal(422, "an add-on owns it");
  return { ...manifest, path, live, origin: originOf(live, fromKubectl.includes(keyOf(nameOf(object)))) };
}

/** From here until all are written, the cluster has neither the old manifests nor the new. */
function record({ context }: HostSession, found: Found[]): Promise<void> {
  return context.remember((memo) => {
    const entries = [...(memo.inventory ?? []), ...found.map(({ object, origin }) => ({ ...nameOf(object), origin }))];
    const inventory = [...new Map(entries.map((entry) => [keyOf(entry), entry])).values()];
    return { ...memo, manifests: undefined, inventory };
  });
}

async function write(api: Kubernetes, { object, path, live, origin }: Found): Promise<void> {
  if (live && origin === "kubectl") await api.patch(path, takeOverFromKubectl(live));
  // Kubernetes records no manager for an object of which none sets a field, such as a bare Namespace.
  const annotations = { ...Object(object.metadata.annotations), [MANAGER]: origin === "shared" ? origin : "true" };
  // What was saved from a cluster has these, with which the server would refuse it.
  const metadata = {
    ...object.metadata,
    annotations,
    uid: undefined,
    resourceVersion: undefined,
    managedFields: undefined,
  };
  const body = { ...(isSecret(object) ? withDataEncoded(object) : object), metadata };
  await api.apply(path, body, z.unknown(), { manager: MANAGER });
}

function faultOf({ object, isText }: Manifest, error: unknown): SlipwayError {
  if (!(error instanceof ApiRefusal || error instanceof ApiBusy)) throw error;
  const words = isText ? withoutValues(error.words, object) : error.words;
  const message = `${titleOf(object.kind, object.metadata)} could not be applied: ${words}`;
  const fault = new SlipwayError("ManifestRefused", message, { remedy: "Correct the manifest, and apply again." });
  return error instanceof ApiBusy || MAY_PASS.includes(error.status) ? asTransient(fault, PATIENCE_SECONDS) : fault;
}

/** The server quotes what it refuses, in forms in which the redactor would not know a secret. */
function withoutValues(words: string, { apiVersion, kind, metadata, ...content }: KubernetesObject): string {
  const leavesOf = (value: unknown): string[] =>
    isRecord(value) || Array.isArray(value) ? Object.values(value).flatMap(leavesOf) : [String(value)];
  const redactor = new Redactor();
  for (const text of leavesOf(content))
    for (const form of [text, Buffer.from(text).toString("base64")]) redactor.conceal(form);
  return redactor.redact(words.replace(/(\{"|map\[|&value\.).*/s, "(hidden)"));
}
