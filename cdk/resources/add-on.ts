import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { Stage, Token } from "aws-cdk-lib";
import { Asset } from "aws-cdk-lib/aws-s3-assets";
import type { Construct } from "constructs";
import coerce from "semver/functions/coerce.js";
import type { AddOnSpec } from "../../schemas/kinds/addon/spec.ts";
import { KINDS } from "../../schemas/kinds/registry.ts";
import type { Resource } from "../../schemas/kinds/resource.ts";
import { problemAt } from "../../schemas/values/check.ts";
import { type Path, valueAt, withValueAt } from "../../schemas/values/path.ts";
import { DIST } from "../functions.ts";
import { refuse } from "./check.ts";
import { describeProblem } from "./problems.ts";
import type { BundleProperty } from "./properties.ts";
import type { RenderReply, RenderRequest } from "./render.ts";
import { tokensIn } from "./tokens.ts";

/** An asset's key keeps it, so the handler can be allowed these assets and no others. */
const EXTENSION = ".slipway";

interface PreparedAddOn {
  spec: AddOnSpec;
  bundles: BundleProperty[];
  objectsArn: string | undefined;
}

/** Turns an add-on's files and chart into assets. `target` is the Kubernetes version, or the cluster that has it. */
export function prepareAddOn(scope: Construct, addOn: Resource, target: string | Resource | undefined): PreparedAddOn {
  const where = scope.node.path;
  const { chart, manifests: written = [], ...rest } = addOn.spec as AddOnSpec;
  const files = written.flatMap((each, index) => (typeof each === "string" ? [["spec", "manifests", index]] : []));
  if (!chart && files.length === 0) return { spec: addOn.spec as AddOnSpec, bundles: [], objectsArn: undefined };

  const tokens = tokensIn(chart?.values, ["spec", "chart", "values"]);
  const needed: Path[] = [
    ...files,
    ...(chart
      ? [
          ["metadata", "name"],
          ["spec", "namespace"],
        ]
      : []),
  ];
  const misplaced = [
    ...tokensIn({ ...chart, values: undefined }, ["spec", "chart"]),
    ...tokens.filter(({ value, path }) => typeof value !== "string" || path.length === 3),
    ...needed.flatMap((path) => tokensIn(valueAt(addOn, path), path)),
  ];
  const remedy = "Write it out. Of a chart, only the values that are text may be tokens.";
  refuse(
    where,
    misplaced.map(({ path }) => problemAt(path, "is a token, but is needed at synthesis", remedy)),
  );

  // What is stored names the files, and must not depend on where the app is checked out.
  const resource = [...files, ["spec", "chart", "path"]].reduce((all, path) => {
    const file = valueAt(all, path);
    return typeof file === "string" && isAbsolute(file) ? withValueAt(all, path, relative(".", file) || ".") : all;
  }, addOn);
  const kubeVersion = chart && minorVersionOf(where, target);
  const reply = render({ resource, kubeVersion, tokens: tokens.map(({ path }) => path) });
  if (reply.problems.length > 0) {
    throw new Error([`${where} cannot be deployed:`, ...reply.problems.map(describeProblem)].join("\n  "));
  }

  const assets = reply.bundles.map(({ upload, text, isChart }, index) => {
    const folder = join(Stage.of(scope)?.outdir ?? ".", "slipway");
    const path = join(folder, upload + EXTENSION);
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, text);
    const asset = new Asset(scope, `Objects${index}`, { path, assetHash: upload });
    const Values = isChart ? tokens.map(({ value }) => String(value)) : [];
    return { asset, property: { Upload: upload, Bucket: asset.s3BucketName, Key: asset.s3ObjectKey, Values } };
  });
  // Inline objects are taken as they were written, since JSON would not carry their tokens back.
  const manifests = reply.manifests.map((prepared, index) => prepared ?? written[index] ?? "");
  return {
    spec: { ...rest, manifests },
    bundles: assets.map(({ property }) => property),
    objectsArn: assets[0]?.asset.bucket.arnForObjects(`*${EXTENSION}`),
  };
}

function minorVersionOf(where: string, target: string | Resource | undefined): string {
  const written = typeof target === "object" ? valueAt(target.spec, KINDS[target.kind].versionField ?? []) : target;
  const version = typeof written === "string" && !Token.isUnresolved(written) && coerce(written);
  if (version) return `${version.major}.${version.minor}.0`;
  throw new Error(`${where} needs kubeVersion, such as "1.33": no construct before it gives its cluster's version.`);
}

/** In another process, because a constructor cannot wait. */
function render(request: RenderRequest): RenderReply {
  const script = fileURLToPath(new URL("cdk/render.js", DIST));
  const options = { input: JSON.stringify(request), encoding: "utf8", maxBuffer: Infinity } as const;
  return JSON.parse(execFileSync(process.execPath, [script], options));
}
