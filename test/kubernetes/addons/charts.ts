import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, type TestContext } from "vitest";
import { folderWith } from "../../cli/fixtures.ts";
import { runCli } from "../../support/cli.ts";
import { HELM } from "../../support/kubernetes/index.ts";
import type { World } from "../../support/world.ts";
import { anAddOn } from "./support.ts";

export const aJobHook = (name: string, events: string, annotations: object = {}, image = "app") =>
  JSON.stringify({
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name, annotations: { "helm.sh/hook": events, ...annotations } },
    spec: { backoffLimit: 0, template: { spec: { restartPolicy: "Never", containers: [{ name: "main", image }] } } },
  });

/** The files of a chart in the folder `chart`. */
export const aChart = (templates: Record<string, string>) => ({
  "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
  "chart/values.yaml": "colour: blue\n",
  ...Object.fromEntries(Object.entries(templates).map(([name, text]) => [`chart/templates/${name}.yaml`, text])),
});

export const SETTINGS = `
apiVersion: v1
kind: ConfigMap
metadata: { name: {{ .Release.Name }} }
data:
  colour: {{ .Values.colour | quote }}
  kubernetes: {{ .Capabilities.KubeVersion.Minor | quote }}
`;

/** A folder of files, with the CLI and helm at work in it. */
export function projectIn(test: TestContext, { runtime }: World, files: Record<string, string>) {
  const cwd = folderWith(test, files);
  const env = {
    SLIPWAY_ENDPOINT: runtime.url,
    SLIPWAY_TOKEN: runtime.token,
    HOME: folderWith(test),
    PATH: HELM ? dirname(HELM) + delimiter + process.env.PATH : "",
  };
  const run = async (line: string, more: object = {}) => {
    const { code, stdout, stderr } = await runCli(line.split(" "), { cwd, env: { ...env, ...more } });
    return { code, stdout, output: stdout + stderr };
  };
  const succeed = async (line: string, more?: object) => {
    const { code, output } = await run(line, more);
    expect(code, output).toBe(0);
    return output;
  };
  const write = (file: string, content: unknown) =>
    writeFileSync(join(cwd, file), typeof content === "string" ? content : JSON.stringify(content));
  return {
    cwd,
    run,
    succeed,
    write,
    helm: (...args: string[]) => promisify(execFile)(HELM!, args, { cwd, env }),
    writeAddOn: (chart: object, spec: object = {}) =>
      write("site.yaml", anAddOn([], { chart: { path: "chart", ...chart }, ...spec })),
  };
}
