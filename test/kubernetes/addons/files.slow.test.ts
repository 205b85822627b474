import { describe, expect, it } from "vitest";
import { folderWith } from "../../cli/fixtures.ts";
import { runCli } from "../../support/cli.ts";
import { worldWithCluster } from "../../support/kubernetes/index.ts";
import { projectIn } from "./charts.ts";
import { anAddOn, decoded, expectHidden } from "./support.ts";

const SITE = "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: site }\n";

describe("an add-on's files", () => {
  it("are read as kubectl reads them, with references, and are the same from any folder", async (test) => {
    const { world, cluster } = await worldWithCluster();
    const secret = "{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { key: file-password } }";
    const project = projectIn(test, world, {
      "k8s/site.yml": `\uFEFF${SITE}immutable: no\ndata: { id: { outputRef: doks/staging.id } }\n`.replaceAll(
        "\n",
        "\r\n",
      ),
      "k8s/more/list.yaml": `---\napiVersion: v1\nkind: List\nitems: [${secret}]\n---\n`,
      "site.yaml": `
apiVersion: slipway/v1
kind: AddOn
metadata: { name: site }
spec:
  cluster: doks/staging
  manifests:
    - ./k8s
    - apiVersion: v1
      kind: Pod
      metadata: { name: one }
      spec:
        containers: [{ name: main, image: app }]
        volumes: [{ name: db, secret: { secretName: db, defaultMode: 0440 } }]`,
    });
    const output = await project.succeed("apply -f . --yes");
    const get = (path: string) => cluster.get(`/api/v1/namespaces/default/${path}`);
    expect(await get("configmaps/site")).toMatchObject({ immutable: false, data: { id: cluster.id() } });
    expect(decoded(await get("secrets/db"), "key")).toBe("file-password");
    expect((await get("pods/one")).spec.volumes[0].secret.defaultMode).toBe(0o440);
    expectHidden(output + world.everythingButSecrets(), "file-password");
    await project.succeed(`plan -f ${project.cwd}/site.yaml --detailed-exitcode`);

    project.write("k8s/more/list.yaml", secret.replace("stringData", "stringdata"));
    const refused = await project.run("plan -f .");
    expect(refused.output).toMatch(
      /Secret db, from .\/k8s\/more\/list.yaml, is refused by the cluster.*stringdata.*Correct it/s,
    );
  });

  it.concurrent.for([
    ["is not Kubernetes", `${SITE}---\nservices: {}`, /web.yaml:5.*not a Kubernetes object.*Give it an apiVersion/s],
    [
      "has no name",
      "apiVersion: v1\nkind: Service\nmetadata: {}",
      /web.yaml:3.*metadata.name.*required, in this Service/s,
    ],
    ["is a kustomization", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization", /kubectl kustomize/],
    ["is empty", "# to do", /site.yaml:1.*web.yaml holds no Kubernetes object/s],
    ["is missing", undefined, /site.yaml:1.*spec.manifests\[0\].*web.yaml does not exist/s],
    [
      "has a secret where base64 belongs",
      "{ apiVersion: v1, kind: Secret, metadata: { name: a }, data: { k: { secretRef: db } } }",
      /data.k.*stringData/s,
    ],
  ] as const)("are refused offline if one %s", async ([, text, message], test) => {
    const cwd = folderWith(test, {
      "site.yaml": JSON.stringify(anAddOn(["web.yaml"])),
      ...(text && { "web.yaml": text }),
    });
    const { code, stderr } = await runCli(["validate", "-f", "."], { cwd });
    test.expect({ code, stderr }).toEqual({ code: 1, stderr: test.expect.stringMatching(message) });
  });
});
