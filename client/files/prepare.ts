import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { LIMITS } from "../../schemas/api/limits.ts";
import type { PlanFile } from "../../schemas/api/plan-file.ts";
import type { Problem } from "../../schemas/api/problem.ts";
import { inReadingOrder } from "../../schemas/formats/diagnostics.ts";
import type { SourcedResource } from "../../schemas/formats/index.ts";
import { KINDS } from "../../schemas/kinds/registry.ts";
import { withValueAt } from "../../schemas/values/path.ts";
import { AddOnPreparer } from "../addons/prepare.ts";
import type { PreparedResource } from "../apply.ts";
import type { Connection } from "../service/connection.ts";
import type { FileUpload } from "../upload.ts";
import { invalidFiles } from "./errors.ts";
import { withSingleFiles } from "./host-files.ts";
import { type KeyOptions, Logins } from "./logins.ts";
import { expandHome, memoize, noteUnusable, withFile } from "./reading.ts";

/** Reads the files that specs name, and fails with every one that cannot be used. Uploads only add-ons' objects. */
export async function prepareResources(
  client: Connection,
  specs: SourcedResource[],
  options: KeyOptions & { savedPlan?: PlanFile | undefined },
): Promise<PreparedResource[]> {
  const logins = new Logins(client, options);
  const uploads = new Uploads();
  const resources = specs.map(({ resource }) => resource);
  const addOns = new AddOnPreparer(client, {
    env: client.env,
    resources,
    renderings: options.savedPlan?.renderings,
  });
  const prepared: PreparedResource[] = [];
  for (const spec of specs) {
    prepared.push(await uploads.resolve(await logins.resolve(await withSingleFiles(await addOns.prepare(spec)))));
  }
  const problems = [...logins.problems, ...uploads.problems, ...inReadingOrder(addOns.diagnostics.problems)];
  if (problems.length > 0) throw invalidFiles(problems);
  await logins.requireConsent();
  await addOns.upload();
  return prepared;
}

class Uploads {
  readonly problems: Problem[] = [];
  private readonly digest = memoize(describeUpload);

  async resolve({ resource, locate }: SourcedResource): Promise<PreparedResource> {
    const uploads = new Set<FileUpload>();
    let { spec } = resource;
    for (const file of KINDS[resource.kind].localFiles?.(spec) ?? []) {
      if (file.use !== "upload") continue;
      const location = locate(["spec", ...file.field]);
      const path = resolve(dirname(location.file ?? "."), expandHome(file.path));
      const upload = await noteUnusable(this.problems, location, this.digest(path));
      if (!upload) continue;
      uploads.add(upload);
      spec = withValueAt(spec, file.field, { upload: upload.sha256 });
    }
    return { resource: { ...resource, spec }, locate, uploads: [...uploads] };
  }
}

export function describeUpload(path: string): Promise<FileUpload> {
  return withFile(path, LIMITS.uploadBytes, async (size) => {
    const hash = createHash("sha256");
    await pipeline(createReadStream(path), hash);
    return { path, size, sha256: hash.digest("hex") };
  });
}
