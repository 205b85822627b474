import type { ResourceSummary } from "../schemas/api/bodies.ts";
import type { SourcedResource } from "../schemas/formats/index.ts";
import { DependencyGraph, relationsOf } from "../schemas/kinds/dependencies.ts";
import { formatRef, type Ref } from "../schemas/kinds/registry.ts";
import { type Resource, refOf } from "../schemas/kinds/resource.ts";
import type { Selector } from "../schemas/values/selector.ts";
import { type ChangeOptions, makeChanges } from "./changes.ts";
import { ClientError } from "./errors.ts";
import type { ClientContext } from "./io.ts";
import { refString } from "./refs.ts";
import type { ApplyRequest, DeleteRequest } from "./requests.ts";
import type { OperationResult } from "./track.ts";
import type { FileUpload } from "./upload.ts";

/** A resource as the API takes it: with its keys inline, and with digests in place of the files in `uploads`. */
export interface PreparedResource extends Partial<SourcedResource> {
  resource: Resource;
  uploads?: FileUpload[];
}

export function applyRequests(
  resources: PreparedResource[],
  { set, claim, overrideRollout }: Pick<ApplyRequest, "set" | "claim" | "overrideRollout">,
): ApplyRequest[] {
  const graph = new DependencyGraph(resources.map(({ resource }) => [refString(resource), relationsOf(resource)]));
  const shared = { type: "apply", set, claim, overrideRollout } as const;
  return resources.map(({ resource, locate, uploads }) => {
    // The service keeps the order, but it cannot wait for a change that has yet to be submitted.
    const after = graph.prerequisitesOf(refString(resource));
    return { ...shared, ...refOf(resource), body: resource, locate, uploads, after, with: after };
  });
}

export interface DeleteOptions extends Pick<ChangeOptions, "yes" | "wait" | "now"> {
  /** Forgets the resources, and leaves them running. */
  orphan?: boolean | undefined;
  selector?: Selector | undefined;
}

/** Deletes each after those that use it. `stored` is every resource of the service. */
export function deleteResources(
  client: ClientContext,
  refs: Ref[],
  stored: ResourceSummary[],
  options: DeleteOptions = {},
): Promise<OperationResult[]> {
  const { orphan, selector } = options;
  const graph = new DependencyGraph(stored.map((resource) => [refString(resource), resource.relations]));
  const leaving = new Set(refs.map(formatRef));
  const requests = refs.map((ref): DeleteRequest => {
    const users = graph.dependentsOf(formatRef(ref)).filter((other) => leaving.has(other));
    // An add-on's own deletion runs its hooks and frees its load balancers, which the cluster's would not.
    const after = stored.filter(({ relations }) => relations?.within === formatRef(ref)).map(refString);
    return { type: "delete", ...ref, with: users, after, orphan, selector };
  });
  const question = { type: orphan ? "orphan" : "delete", refs } as const;
  return makeChanges(client, requests, { ...options, allowDestructive: true, question });
}

interface RestoreOptions extends ChangeOptions {
  /** A backup's ID, or an archive from elsewhere. The default is the newest backup. */
  from?: string | FileUpload | undefined;
  /** The resource as it is to be afterwards. The default is the stored one. */
  replacement?: PreparedResource | undefined;
}

export async function restore(
  client: ClientContext,
  ref: Ref,
  options: RestoreOptions = {},
): Promise<OperationResult[]> {
  const { resource, locate, uploads = [] } = options.replacement ?? {};
  const from = options.from ?? (await client.api.list("listBackups", ref))[0]?.id;
  if (from === undefined) {
    throw new ClientError(
      "NoBackup",
      `${formatRef(ref)} has no backups.`,
      "Name an archive of your own with --from FILE.",
    );
  }
  const [archive, files] = typeof from === "string" ? [from, uploads] : [{ upload: from.sha256 }, [...uploads, from]];
  const body = { from: archive, resource: resource && { ...resource } };
  return await makeChanges(client, [{ type: "restore", ...ref, body, locate, uploads: files }], options);
}
