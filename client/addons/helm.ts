import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import { glob } from "tinyglobby";
import { LIMITS } from "../../schemas/api/limits.ts";
import { readManifests } from "../../schemas/formats/addons.ts";
import type { Diagnostics } from "../../schemas/formats/diagnostics.ts";
import type { SourcedObject } from "../../schemas/kinds/addon/bundle.ts";
import type { Chart } from "../../schemas/kinds/addon/spec.ts";
import { shortened, valueAt } from "../../schemas/values/path.ts";
import { ClientError } from "../errors.ts";

const LONGEST_QUOTE = 800;

/** The message follows the field that names the chart. */
export const unusableChart = (message: string, remedy: string): ClientError =>
  new ClientError("UnusableChart", message, remedy);

export interface Release {
  name: string;
  namespace: string;
  /** Its minor version. Without one, helm assumes its own. */
  kubeVersion: string | undefined;
  apiVersions: string[];
}

/** The user's own helm, with their logins and plugins. It is never given a cluster, or a secret. */
export class Helm {
  constructor(
    private readonly env: NodeJS.ProcessEnv,
    /** A private folder for its files. */
    private readonly folder: string,
  ) {}

  /** Returns the archive's path. */
  async pull({ name = "", repository = "", version = "" }: Chart): Promise<string> {
    const from = repository.startsWith("oci://")
      ? [`${repository.replace(/\/$/, "")}/${name}`]
      : [name, `--repo=${repository}`];
    await this.#run(["pull", ...from, `--version=${version}`, `--destination=${this.folder}`], {
      failure: `chart ${name} ${version} could not be fetched`,
      remedy: "Check its name, version and repository, and that helm is logged in there.",
    });
    return join(this.folder, (await readdir(this.folder)).find((file) => file.endsWith(".tgz")) ?? "");
  }

  async template(
    chart: string,
    release: Release,
    layers: unknown[],
    diagnostics: Diagnostics,
  ): Promise<SourcedObject[]> {
    const files = layers.map((_values, index) => join(this.folder, `values-${index}.json`));
    await Promise.all(files.map((file, index) => writeFile(file, JSON.stringify(layers[index]))));
    const flags = [
      `--namespace=${release.namespace}`,
      "--include-crds",
      ...(release.kubeVersion ? [`--kube-version=${release.kubeVersion}`] : []),
      ...release.apiVersions.map((version) => `--api-versions=${version}`),
      ...files.map((file) => `--values=${file}`),
    ];
    const output = await this.#run(["template", release.name, chart, ...flags], {
      failure: "the chart could not be rendered",
      remedy:
        "Correct the chart or its values. A secretRef or an outputRef is a placeholder here, which has to pass as text.",
    });
    // One template at a time, so that a large chart stays inside the limits of a file.
    return output.split(/^---\r?\n(?=# Source: )/m).flatMap((text) => {
      const file = /^# Source: (.*)/.exec(text)?.[1]?.trim();
      return readManifests({ file, text: text.replaceAll("\r\n", "\n") }, diagnostics, "helm");
    });
  }

  async #run(args: string[], { failure, remedy }: { failure: string; remedy: string }): Promise<string> {
    const options = { env: this.env, maxBuffer: LIMITS.manifestBytes };
    const { stdout, stderr } = await promisify(execFile)("helm", args, options).catch((error: unknown) => {
      if (valueAt(error, ["code"]) === "ENOENT") {
        throw unusableChart("a chart is rendered by helm, which is not on the PATH", "Install Helm 3 or newer.");
      }
      const words = `${valueAt(error, ["stderr"]) || error}`.replace(/^Error: |Use --debug flag.*/gm, "").trim();
      throw unusableChart(`${failure}: ${shortened(words.replace(/\s+/g, " "), LONGEST_QUOTE)}`, remedy);
    });
    // helm leaves such an object out, and says only this.
    const [, event] = /skipping unknown hooks?\W+(?:hookTypes=)?"?([\w,-]+)/.exec(stderr) ?? [];
    if (event)
      throw unusableChart(
        `the chart has a ${event} hook, which helm does not know`,
        "Use a newer version of the chart.",
      );
    return stdout;
  }
}

/** Of a chart's archive, or of every file in its folder. */
export async function digestOfChart(path: string): Promise<string> {
  const stats = await stat(path).catch(() => {
    throw unusableChart(
      `there is no chart at ${relative(".", path)}`,
      "Check the path, which is relative to this file.",
    );
  });
  const names = stats.isDirectory() ? await glob("**", { cwd: path, dot: true, ignore: [".git/**"] }) : [""];
  const hash = createHash("sha256");
  for (const name of names.sort()) {
    const content = await readFile(join(path, name));
    hash.update(`${name}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex");
}
