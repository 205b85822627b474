import { stat } from "node:fs/promises";
import { basename, dirname, join, posix, resolve } from "node:path";
import { LIMITS } from "../../schemas/api/limits.ts";
import type { Problem } from "../../schemas/api/problem.ts";
import type { SourcedResource } from "../../schemas/formats/index.ts";
import type { K0sSpec } from "../../schemas/kinds/k0s/cluster.ts";
import { type HostFile, isUrl } from "../../schemas/kinds/k0s/host-extras.ts";
import { hostTemplatesOf } from "../../schemas/kinds/k0s/templates.ts";
import { withValueAt } from "../../schemas/values/path.ts";
import { invalidFiles } from "./errors.ts";
import { expandHome } from "./reading.ts";

/** A copy of the resource in which each local entry of `files` is one file, with its destination and its mode. */
export async function withSingleFiles({ resource, locate }: SourcedResource): Promise<SourcedResource> {
  if (resource.kind !== "K0sCluster") return { resource, locate };
  let spec = resource.spec as K0sSpec;
  const problems: Problem[] = [];
  for (const [field, host] of hostTemplatesOf(spec)) {
    if (host.files === undefined) continue;
    const files: HostFile[] = [];
    for (const [at, file] of host.files.entries()) {
      const location = locate(["spec", ...field, "files", at, "src"]);
      const found = await expand(file, dirname(location.file ?? "."));
      if (found.length === 0) problems.push({ ...location, message: "matches no file", remedy: "Check the path." });
      if (found.length > 1 && file.dst)
        problems.push({ ...location, message: "matches several files", remedy: "Use dstDir, not dst." });
      files.push(...found);
    }
    if (files.length > LIMITS.filesPerHost) {
      const message = `comes to ${files.length} files, and a host may have ${LIMITS.filesPerHost}`;
      problems.push({
        ...locate(["spec", ...field, "files"]),
        message,
        remedy: "Send an archive, and unpack it in a hook.",
      });
    }
    spec = withValueAt(spec, [...field, "files"], files);
  }
  if (problems.length > 0) throw invalidFiles(problems);
  return { resource: { ...resource, spec }, locate };
}

async function expand(file: HostFile, folder: string): Promise<HostFile[]> {
  const { src, dst, dstDir = "" } = file;
  if (typeof src !== "string" || isUrl(src)) return [file];
  const { base, names } = await matchesOf(expandHome(src), folder);
  return await Promise.all(
    names.sort().map(async (name) => {
      const path = join(base, name);
      const perm = file.perm ?? `0${((await stat(path)).mode & 0o777).toString(8).padStart(3, "0")}`;
      return {
        ...file,
        src: path,
        perm,
        ...(dst === undefined && { dst: posix.join(dstDir, name), dstDir: undefined }),
      };
    }),
  );
}

/** The names are below `base`, which is where a folder or a glob starts. */
async function matchesOf(src: string, folder: string): Promise<{ base: string; names: string[] }> {
  const path = resolve(folder, src);
  const stats = await stat(path).catch(() => undefined);
  if (stats?.isFile()) return { base: dirname(path), names: [basename(path)] };
  const segments = src.split("/");
  const firstGlob = stats ? segments.length : segments.findIndex((segment) => /[*?[\]{}]/.test(segment));
  if (firstGlob === -1) return { base: path, names: [] };
  const base = resolve(folder, [...segments.slice(0, firstGlob), ""].join("/"));
  // In k0sctl's globs these are ordinary characters.
  const pattern = segments
    .slice(firstGlob)
    .join("/")
    .replace(/(?<!\\)[()|"]|^!/g, "\\$&");
  const { glob } = await import("tinyglobby");
  return { base, names: await glob(pattern || "**", { cwd: base, dot: true, expandDirectories: false }) };
}
