import { createHash } from "node:crypto";
import { GetObjectCommand, S3Client } from "@aws-sdk/client-s3";
import type { ApiClient } from "../../../client/api.ts";
import { invalidFiles } from "../../../client/files/errors.ts";
import { putUpload } from "../../../client/upload.ts";
import { bundleSchema, CHECKSUM, placeholder, withTexts } from "../../../schemas/kinds/addon/bundle.ts";
import { type AddOnSpec, isPrepared, type PreparedManifests } from "../../../schemas/kinds/addon/spec.ts";
import { checkResource, type Resource } from "../../../schemas/kinds/resource.ts";
import { formatPath, withValueAt } from "../../../schemas/values/path.ts";
import type { BundleProperty, Properties } from "../properties.ts";

const sha256 = (content: string): string => createHash("sha256").update(content).digest("hex");

export const AWS_CLIENT = { requestHandler: { connectionTimeout: 5000, socketTimeout: 10_000 } };

/** The construct's resource, with the values that its tokens have turned out to have. */
export function resourceIn({ Resource: text, Tokens }: Properties): Resource {
  const filled = Tokens.reduce<unknown>(
    // An empty parameter is no zero.
    (all, { Path, Type, Value }) =>
      withValueAt(all, JSON.parse(Path), Type === "number" && Value ? Number(Value) : Value),
    JSON.parse(text),
  );
  const checked = checkResource(filled);
  if (checked.ok) return checked.value;
  throw invalidFiles(checked.problems.map(({ path, ...problem }) => ({ ...problem, field: formatPath(path) })));
}

/** Hands an add-on's assets to the service, and names them in the spec by their digests. */
export async function withUploads(api: ApiClient, resource: Resource, bundles: BundleProperty[]): Promise<Resource> {
  if (bundles.length === 0) return resource;
  const spec = resource.spec as AddOnSpec;
  const manifests = (spec.manifests ?? []).map((manifest) => {
    const bundle = bundles.find(({ Upload }) => isPrepared(manifest) && manifest.upload === Upload);
    return bundle && isPrepared(manifest) ? upload(api, manifest, bundle) : manifest;
  });
  return { ...resource, spec: { ...spec, manifests: await Promise.all(manifests) } };
}

async function upload(api: ApiClient, manifest: PreparedManifests, bundle: BundleProperty): Promise<PreparedManifests> {
  const { Bucket, Key, Values } = bundle;
  const { chart, source } = manifest;
  const { Body } = await new S3Client(AWS_CLIENT).send(new GetObjectCommand({ Bucket, Key }));
  const { format, objects } = bundleSchema.parse(JSON.parse((await Body?.transformToString()) ?? ""));
  const filledIn = (digest: string): string => (Values.length > 0 ? sha256(JSON.stringify([digest, Values])) : digest);
  const fill = (text: string): string =>
    text.startsWith(CHECKSUM)
      ? CHECKSUM + filledIn(text.slice(CHECKSUM.length))
      : Values.reduce(
          (all, value, at) => all.replaceAll(placeholder((chart?.refs.length ?? 0) + at), () => value),
          text,
        );
  const text = JSON.stringify({
    format,
    objects: objects.map((each) => ({ ...each, object: withTexts(each.object, fill) })),
  });

  const body = { sha256: sha256(text), size: Buffer.byteLength(text) };
  const { target } = await api.call("requestManifestUpload", { body });
  if (target) await putUpload({ ...body, path: source }, target, Buffer.from(text));
  return { ...manifest, upload: body.sha256, ...(chart && { chart: { ...chart, inputs: filledIn(chart.inputs) } }) };
}
