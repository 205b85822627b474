import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";

const bundlesWith = (text: string) =>
  ["api", "cloud", "machines", "ssh"].filter((name) =>
    readFileSync(`dist/lambdas/${name}/index.cjs`, "utf8").includes(text),
  );

it("has ssh2 only in the SSH worker, and the vendors' clients not there", () => {
  expect(bundlesWith("curve25519-sha256")).toEqual(["ssh"]);
  expect(bundlesWith("/v2/kubernetes")).toEqual(["api", "cloud", "machines"]);
  expect(bundlesWith("slipway-resource")).toEqual(["api", "machines"]);
});

it.each([
  ["cdk", ["aws-cdk-lib", "constructs", "zod"]],
  ["client", ["zod"]],
])("publishes %s with types that need only %s", (folder, needed) => {
  const files = new Set([`dist/types/${folder}/index.d.ts`]);
  const packages = new Set<string>();
  for (const file of files) {
    for (const [, name = ""] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)) {
      if (name.startsWith(".")) files.add(join(dirname(file), name.replace(/\.ts$/, ".d.ts")));
      else packages.add(name.replace(/\/.*/, ""));
    }
  }
  expect([...packages].sort()).toEqual(needed);
});
