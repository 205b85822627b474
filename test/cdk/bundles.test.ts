import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";

const bundlesWith = (text: string) =>
  ["api", "cloud", "ssh"].filter((name) => readFileSync(`dist/lambdas/${name}/index.cjs`, "utf8").includes(text));

it("has ssh2 only in the SSH worker, and the DigitalOcean client not there", () => {
  expect(bundlesWith("curve25519-sha256")).toEqual(["ssh"]);
  expect(bundlesWith("/v2/kubernetes")).toEqual(["api", "cloud"]);
});

it("publishes the construct with types that need no package but the CDK's", () => {
  const files = new Set(["dist/types/cdk/index.d.ts"]);
  const packages = new Set<string>();
  for (const file of files) {
    for (const [, name = ""] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)) {
      if (name.startsWith(".")) files.add(join(dirname(file), name.replace(/\.ts$/, ".d.ts")));
      else packages.add(name.replace(/\/.*/, ""));
    }
  }
  expect([...packages].sort()).toEqual(["aws-cdk-lib", "constructs"]);
});
