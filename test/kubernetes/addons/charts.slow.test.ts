import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { closeNow, listenOnLoopback } from "../../../local/listen.ts";
import { createAuthority, issueServer } from "../../../local/simulators/kubernetes/tls/certificates.ts";
import { doks } from "../../cli/fixtures.ts";
import { clusterClock, HELM, prepareCluster, REAL, worldWithCluster } from "../../support/kubernetes/index.ts";
import { startWorld } from "../../support/world.ts";
import { aChart, aJobHook, projectIn, SETTINGS } from "./charts.ts";
import { anAddOn, decoded, expectHidden, REF } from "./support.ts";

const SITE = "/api/v1/namespaces/default/configmaps/site";
const DB = "/api/v1/namespaces/default/secrets/db";

const PASSWORDS = `
{{- $generated := randAlphaNum 24 }}
apiVersion: v1
kind: Secret
metadata: { name: db }
data:
  generated: {{ $generated | b64enc }}
  url: {{ printf "postgres://shop:%s@%s" $generated .Values.colour | b64enc }}
  given: {{ .Values.password | default "none" | b64enc }}
`;

const WEB = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata:
      labels: { app: web }
      annotations: { checksum/db: {{ include "shop/templates/PASSWORDS.yaml" . | sha256sum | quote }} }
    spec:
      containers: [{ name: main, image: app, args: ["--api={{ .Values.api }}"] }]
`;

describe.skipIf(!HELM)("a chart", () => {
  it("is planned with its new cluster from one folder, applied as reviewed, and then quiet without helm", async (test) => {
    const world = await startWorld({ clock: clusterClock() });
    const cluster = await prepareCluster(world);
    const project = projectIn(test, world, {
      ...aChart({ SETTINGS, PASSWORDS }),
      "cluster.json": doks("staging"),
      "values.yaml": "colour: no",
    });
    project.writeAddOn({ valuesFiles: ["values.yaml"] }, { namespace: "shop" });

    expect(await project.succeed("plan -f . --out .plan")).toContain("Create ConfigMap site");
    await project.succeed("apply --plan .plan");
    expect((await cluster.get(SITE.replace("default", "shop"))).data).toEqual({ colour: "false", kubernetes: "33" });

    cluster.apis.requests.length = 0;
    expect(await project.succeed("apply -f . --yes", { PATH: "" })).toContain("Nothing changed");
    expect(cluster.apis.writes()).toEqual([]);
  });

  it("keeps the password that it made up, and no secret reaches the store or the terminal", async (test) => {
    const { world, cluster } = await worldWithCluster();
    const project = projectIn(test, world, aChart({ PASSWORDS, WEB }));
    const [first, second, written] = ['first "pass": $&', "second-password", "written-password"];
    const checksum = async () =>
      (await cluster.get("/apis/apps/v1/namespaces/default/deployments/web")).spec.template.metadata.annotations;
    const values = { password: { secretRef: "db" }, api: { outputRef: "doks/staging.endpoint" } };
    await world.api.ok("PUT", "/v1/secrets/db", { value: first });
    project.writeAddOn({ values });
    let output = await project.succeed("apply -f site.yaml --yes");
    const [generated, before] = [decoded(await cluster.get(DB), "generated"), await checksum()];
    expect(decoded(await cluster.get(DB), "given")).toBe(first);
    const [{ spec }] = await cluster.list("/api/v1/namespaces/default/pods");
    expect(spec.containers[0].args).toEqual([`--api=${(await world.api.status("doks/staging")).outputs.endpoint}`]);

    await world.api.ok("PUT", "/v1/secrets/db", { value: second });
    await world.sweep();
    expect(decoded(await cluster.get(DB), "given")).toBe(second);
    expect(await checksum()).not.toEqual(before);

    project.writeAddOn({ values: { api: "x", colour: "red", password: written } });
    output += await project.succeed("apply -f site.yaml --yes");
    expect(decoded(await cluster.get(DB), "url")).toBe(`postgres://shop:${generated}@red`);
    expectHidden(output + world.everythingButSecrets(), first, second, written, generated);
  });

  it("keeps a lasting hook up to date, and a generated value the same everywhere", async (test) => {
    const { world, cluster } = await worldWithCluster();
    const secret = (name: string, value: string, annotations = "") =>
      `---\napiVersion: v1\nkind: Secret\nmetadata: { name: ${name}, annotations: { ${annotations} } }\nstringData: { key: twice, key: ${value} }\n`;
    const secrets = [
      "{{ $made := randAlphaNum 16 }}\n",
      secret("db", "{{ $made }}"),
      secret("url", '"{{ $made }}@{{ .Values.colour }}.example.com"'),
      secret("hook", "{{ .Values.password }}", 'helm.sh/hook: "pre-install,pre-upgrade"'),
    ];
    const project = projectIn(test, world, aChart({ secrets: secrets.join("") }));
    const read = async (name: string) => decoded(await cluster.get(DB.replace("db", name)), "key");
    await world.api.ok("PUT", "/v1/secrets/db", { value: "first-password" });
    for (const colour of ["red", "green"]) {
      project.writeAddOn({ values: { colour, password: { secretRef: "db" } } });
      await project.succeed("apply -f site.yaml --yes");
    }

    await cluster.delete(DB);
    await world.sweep();
    expect(await read("url")).toBe(`${await read("db")}@green.example.com`);
    await world.api.ok("PUT", "/v1/secrets/db", { value: "second-password" });
    await world.sweep();
    expect(await read("hook")).toBe("second-password");
  });

  it("runs each hook once for a change, by weight, and never a test", async (test) => {
    const { world, cluster } = await worldWithCluster();
    const project = projectIn(
      test,
      world,
      aChart({
        SETTINGS,
        a: aJobHook("migrate", "pre-install,pre-upgrade", { "helm.sh/hook-weight": "5" }),
        b: aJobHook("prepare", "pre-install", {
          "helm.sh/hook-weight": "-1",
          "helm.sh/hook-delete-policy": "hook-succeeded",
        }),
        c: aJobHook("announce", "post-upgrade"),
        d: aJobHook("farewell", "post-delete"),
        e: aJobHook("check", "test"),
      }),
    );
    const made = async (line: string) => {
      cluster.apis.requests.length = 0;
      await project.succeed(line);
      await world.sweep();
      return cluster.apis.writes().flatMap(({ method, path }) => (method === "PATCH" ? path.replace(/.*\//, "") : []));
    };
    const jobs = async () =>
      (await cluster.list("/apis/batch/v1/namespaces/default/jobs")).map(({ metadata }) => metadata.name);
    const apply = (colour: string) => {
      project.writeAddOn({ values: { colour } });
      return made("apply -f site.yaml --yes");
    };

    expect(await apply("blue")).toEqual(["prepare", "migrate", "site"]);
    expect(await jobs()).toEqual(["migrate"]);
    expect(await apply("blue")).toEqual([]);
    expect(await apply("red")).toEqual(["migrate", "site", "announce"]);
    await cluster.delete(SITE);
    expect(await apply("red")).toEqual(["site"]);
    expect(await made(`rollback ${REF} --yes`)).toEqual(["migrate", "site", "announce"]);
    expect(await made(`delete ${REF} --yes`)).toEqual(["farewell"]);
    expect(await jobs()).toEqual([]);
  });

  it("stops at a hook that fails, with its reason, and goes on once that is mended", async (test) => {
    const { world, cluster } = await worldWithCluster();
    const project = projectIn(
      test,
      world,
      aChart({ SETTINGS, a: aJobHook("migrate", "pre-install", {}, "{{ .Values.colour }}") }),
    );
    project.writeAddOn({ values: { colour: "crash" } });
    expect(await project.run("apply -f site.yaml --yes")).toMatchObject({
      code: 1,
      output: expect.stringMatching(/The hook Job default\/migrate has failed/),
    });
    expect(await cluster.get(SITE)).toBeUndefined();
    project.writeAddOn({});
    await project.succeed("apply -f site.yaml --yes");
    expect(await cluster.get(SITE)).toBeDefined();
  });

  it("comes from a repository or an OCI registry, and one that is not there is named", async (test) => {
    const { world, cluster } = await worldWithCluster();
    const project = projectIn(test, world, aChart({ SETTINGS }));
    await project.helm("package", "chart");
    const archive = readFileSync(join(project.cwd, "shop-1.0.0.tgz"));
    rmSync(join(project.cwd, "chart"), { recursive: true });
    const blobs = new Map<string, Buffer | string>();
    const blob = (mediaType: string, content: Buffer | string) => {
      const digest = `sha256:${createHash("sha256").update(content).digest("hex")}`;
      blobs.set(digest, content);
      return { mediaType, digest, size: content.length };
    };
    const [type, entry] = [
      "application/vnd.oci.image.manifest.v1+json",
      { apiVersion: "v2", name: "shop", version: "1.0.0" },
    ];
    const config = blob("application/vnd.cncf.helm.config.v1+json", JSON.stringify(entry));
    const layers = [blob("application/vnd.cncf.helm.chart.content.v1.tar+gzip", archive)];
    const manifest = JSON.stringify({ schemaVersion: 2, mediaType: type, config, layers });
    const { digest } = blob(type, manifest);
    blobs.set("1.0.0", manifest).set("shop.tgz", archive);
    blobs.set(
      "index.yaml",
      JSON.stringify({ apiVersion: "v1", entries: { shop: [{ ...entry, urls: ["shop.tgz"] }] } }),
    );
    const authority = createAuthority();
    project.write(".authority.pem", authority.cert);
    const trust = { SSL_CERT_FILE: join(project.cwd, ".authority.pem") };
    const server = createServer(issueServer(authority, ["127.0.0.1"]), ({ url }, response) => {
      const body = blobs.get(url!.replace(/.*\//, ""));
      const headers = body === manifest && { "content-type": type, "docker-content-digest": digest };
      response.writeHead(body ? 200 : 404, { ...headers, "content-length": body?.length ?? 0 }).end(body);
    });
    const url = (await listenOnLoopback(server)).replace("http", "https");
    test.onTestFinished(() => closeNow(server));
    const from = (repository: string, version: string, colour: string) =>
      project.write("site.yaml", anAddOn([], { chart: { name: "shop", repository, version, values: { colour } } }));

    for (const [repository, colour] of [
      [url, "red"],
      [`${url.replace("https", "oci")}/charts`, "green"],
    ] as const) {
      from(repository, "1.0.0", colour);
      await project.succeed("apply -f site.yaml --yes", trust);
      expect((await cluster.get(SITE)).data.colour).toBe(colour);
    }
    from(url, "2.0.0", "red");
    expect((await project.run("plan -f site.yaml", trust)).output).toMatch(
      /site.yaml:1.*spec.chart.*chart shop 2.0.0 could not be fetched.*Check its name/s,
    );
  });

  it("is refused by name where it cannot be honoured, and nothing is stored", async (test) => {
    const { world } = await worldWithCluster();
    const project = projectIn(test, world, aChart({ SETTINGS }));
    const refusal = async (template: string, values: object = {}, env?: object) => {
      project.write("chart/templates/more.yaml", template);
      project.writeAddOn({ values });
      const { code, output } = await project.run("apply -f site.yaml --yes", env);
      expect(code, output).toBe(1);
      return output;
    };
    const secret = (value: string) =>
      `{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { key: {{ ${value} | quote }} } }`;
    const password = { password: { secretRef: "db" } };

    expect(await refusal("", {}, { PATH: "" })).toMatch(/site.yaml:1.*helm, which is not on the PATH.*Install Helm/s);
    expect(await refusal('{{ fail "needs a domain" }}')).toMatch(/more.yaml.*needs a domain/);
    expect(await refusal("just: text")).toMatch(/more.yaml.*not a Kubernetes object/s);
    expect(await refusal(aJobHook("old", "pre-rollback"))).toMatch(
      /Job old, from shop\/templates\/more.yaml, is a pre-rollback hook/,
    );
    expect(await refusal(secret(".Values.password | upper"), password)).toMatch(/Secret db.*computes stringData.key/);
    expect(await refusal(secret('htpasswd "admin" .Values.password'), password)).toMatch(
      /Secret db.*computes stringData.key/,
    );
    expect(await refusal(aJobHook("old", "crd-install"))).toContain("has a crd-install hook");
    expect(await refusal("", password)).toContain('does not use {"secretRef":"db"}');
    project.write("chart/templates/SETTINGS.yaml", "");
    expect(await refusal("")).toContain("renders no object");
    expect((await world.api.list()).map(({ kind }) => kind)).toEqual(["DigitalOceanCluster"]);
  });

  it("takes over from Helm's own release, with the fields that Helm had set", async (test) => {
    const { world, cluster } = await worldWithCluster();
    const project = projectIn(
      test,
      world,
      aChart({ SETTINGS: `${SETTINGS}{{ if .Values.extra }}  extra: x{{ end }}` }),
    );
    const annotations = { "meta.helm.sh/release-name": "site" };
    const installed = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "site", namespace: "default", annotations },
      data: { extra: "x" },
    };
    await (REAL
      ? project.helm("install", "site", "chart", "--set=extra=true", `--kubeconfig=${REAL.kubeconfig}`)
      : cluster.apply(installed, { manager: "helm" }));
    project.write("chart/templates/a.yaml", aJobHook("setup", "pre-install"));
    project.writeAddOn({});

    expect((await project.run("apply -f site.yaml --yes")).output).toMatch(/Helm release site made it.*--adopt/s);
    expect(await project.succeed("apply -f site.yaml --yes --adopt")).toContain("helm uninstall");
    expect(await project.succeed("apply -f site.yaml --yes")).not.toContain("pre-install");
    expect((await cluster.get(SITE)).data).toEqual({ colour: "blue", kubernetes: "33" });
  });
});
