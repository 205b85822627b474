/** Approvals and reviews name actions by their keys. These plans start from a recording, so their IDs never vary. */
import { expect, it } from "vitest";
import type { Operation } from "../../schemas/api/bodies.ts";
import { actionsOf } from "../../schemas/api/plan.ts";
import { type Path, withValueAt } from "../../schemas/values/path.ts";
import { refOf } from "../support/api.ts";
import { byHand } from "../support/by-hand.ts";
import { DAY } from "../support/clock.ts";
import { anMk8s } from "../support/controlplane.ts";
import { BIG } from "../support/digitalocean.ts";
import { NEXT } from "../support/k0s.ts";
import { pool } from "../support/specs.ts";
import { open, readRecording } from "./support/recording.ts";
import { expectSnapshot } from "./support/snapshot.ts";

async function planner({ store = "at-rest", needsHosts = false } = {}) {
  const recording = readRecording("db480ab", store);
  const world = await open(needsHosts ? recording : { ...recording, hosts: [] });
  const plans: string[] = [];

  async function note(title: string, method: string, path: string, body?: object) {
    const operation: Operation = await world.api.follow(await world.api.ok(method, path, body));
    expect(operation, `${title}: ${JSON.stringify(operation.failure)}`).toMatchObject({ state: "Succeeded" });
    const lines = actionsOf(operation.plan!).map(({ risk, key }) => `  ${risk.padEnd(11)} ${key}\n`);
    expect(lines, title).not.toEqual([]);
    plans.push(`${title}\n${lines.join("")}`);
  }

  /** Previews for one recorded resource. A change is a new value by its path, such as `spec.region`. */
  function of(ref: string) {
    const recorded = recording.submitted.find((document) => refOf(document) === ref)!;
    return {
      recorded,
      change(title: string, changes: Record<string, unknown> = {}, query = "") {
        const pathOf = (text: string): Path => text.split(".").map((key) => (/^\d+$/.test(key) ? Number(key) : key));
        const document = Object.entries(changes).reduce(
          (changed, [path, value]) => withValueAt(changed, pathOf(path), value),
          recorded,
        );
        return note(`${ref}: ${title}`, "PUT", `/v1/resources/${refOf(document)}?dryRun=true${query}`, document);
      },
      remove: (title: string, query = "") =>
        note(`${ref}: ${title}`, "DELETE", `/v1/resources/${ref}?dryRun=true${query}`),
      restore: (title: string, body: object) =>
        note(`${ref}: ${title}`, "POST", `/v1/tasks/restore/${ref}?dryRun=true`, body),
    };
  }
  return { ...world, recording, note, of, text: () => plans.join("\n") };
}

it("keeps the keys of DigitalOcean's actions", async () => {
  const world = await planner();
  const { of, text, digitalOcean, clock } = world;
  const [staging, trial] = [of("DigitalOceanCluster/staging"), of("DigitalOceanCluster/trial")];
  const pools = (...nodePools: object[]) => ({ "spec.nodePools": nodePools });
  digitalOcean.createRegistry();

  await staging.change("create another", { "metadata.name": "other" });
  await staging.change("change settings", { "spec.autoUpgrade": true, "spec.registryIntegration": true });
  await staging.change("upgrade", { "spec.version": "1.34" });
  await staging.change("grow, shrink and add pools", pools(pool("web", 1), pool("jobs", 2), pool("extra", 1)));
  await staging.change("replace a pool and drop one", pools(pool("web", 2, BIG)));
  await staging.change("replace, with its volume", { "spec.region": "ams3" });
  await staging.change("set a time to live", { policy: { ttl: "2h" } });
  await staging.remove("delete, with its volume");
  await staging.remove("orphan", "&orphan=true");
  await trial.change("stop the countdown", { policy: {} });
  await trial.change("replace", { "spec.region": "ams3" });
  await trial.remove("delete");

  digitalOcean.setClusterState("staging", "provisioning");
  await staging.change("wait for it");
  digitalOcean.setClusterState("staging", "deleting");
  await staging.remove("wait until it is gone");
  digitalOcean.clearClusterState("staging");
  const { id } = digitalOcean.clusters().find(({ name }) => name === "trial")!;
  await byHand(world, "PUT", `/clusters/${id}`, { name: "trial", tags: [] });
  await trial.change("adopt", {}, "&claim=adopt");
  clock.advance(4 * DAY);
  await staging.change("renew the kubeconfig");
  await staging.change("renew the kubeconfig, and replace", { "spec.region": "ams3" });
  expectSnapshot("action-keys-digitalocean.txt", text());
});

it("keeps the keys of the waits that are left of half-done work", async () => {
  const { of, note, text, api, controlPlane, runtime } = await planner({ store: "mid-rollout" });
  const [rollout] = (await api.ok("GET", "/v1/rollouts")).items;
  await of("DigitalOceanCluster/prod-a").change("wait for a pool", {}, `&overrideRollout=${rollout.id}`);

  const ref = "Mk8sCluster/edge";
  controlPlane.intercept = async ({ isWrite }, when) => void (isWrite && when === "after" && (await api.pause(ref)));
  await api.submit(anMk8s());
  await runtime.workflows.idle();
  const { id } = controlPlane.get("mk8s", "edge")!;
  await note(`${ref}: wait for it`, "PUT", `/v1/resources/${ref}?dryRun=true`, anMk8s());
  await api.resume(ref);
  await runtime.workflows.idle();
  await api.submitApproval(await api.requestDeletion(ref));
  await runtime.workflows.idle();
  await note(`${ref}: wait until it is gone`, "DELETE", `/v1/resources/${ref}?dryRun=true`);
  expectSnapshot("action-keys-waits.txt", text().replaceAll(id, "<its ID>"));
});

it("keeps the keys of Control Plane's actions", async () => {
  const { of, text, controlPlane, clock } = await planner();
  const [cluster, gvc] = [of("Mk8sCluster/edge"), of("Gvc/shop")];
  const [location, secret] = [of("ControlPlaneLocation/home"), of("ControlPlaneSecret/token")];
  const users = "&with=gvc/shop,mk8s/edge";

  await cluster.change("create another", { "metadata.name": "other", "spec.addOns": {} });
  await cluster.change("describe", { "spec.description": "The edge" });
  await cluster.change("drop a pool", { "spec.provider.generic.nodePools": [{ name: "general" }] });
  await cluster.change("replace", { "spec.provider.generic.location": "aws-us-east-2" });
  await cluster.change("do without a kubeconfig", { "spec.kubeconfigServiceAccount": undefined });
  await cluster.remove("delete", users);
  await cluster.remove("orphan", "&orphan=true");
  await gvc.change("set a variable", { "spec.env": [{ name: "REGION", value: "eu" }] });
  await gvc.remove("delete, with its workload");
  await location.change("disable", { "spec.enabled": false });
  await location.remove("delete", users);
  await secret.change("change the value", { "spec.data.payload": "made-up-third-value" });
  await secret.change("replace", { spec: { type: "dictionary", data: { user: "made-up-user" } } });
  await secret.remove("delete", users);

  clock.advance(4 * DAY);
  await cluster.change("renew the kubeconfig");
  controlPlane.patch("gvc", "shop", { "$replace/tags": {} });
  await gvc.change("adopt", {}, "&claim=adopt");
  expectSnapshot("action-keys-controlplane.txt", text());
});

it("keeps the keys of k0s's actions", async () => {
  const { of, text, api, hosts, clock, recording } = await planner({ needsHosts: true });
  const cluster = of("K0sCluster/edge");
  const [, second, , worker] = hosts;
  const listed = (cluster.recorded as unknown as { spec: { hosts: object[] } }).spec.hosts;
  const only = (...indexes: number[]) => ({ "spec.hosts": indexes.map((index) => listed[index]) });
  const from = recording.backups.at(-1)!.id;

  await cluster.change("upgrade", { "spec.k0s.version": NEXT });
  await cluster.change("change a file, the manifests and the hooks", {
    "spec.hosts.3.files": [{ data: "Another text.\n", dst: "/etc/k0s/motd" }],
    "spec.hosts.3.hooks": { apply: { before: ["true"], after: ["true"] } },
    "spec.manifests.0.metadata.name": "store",
  });
  await cluster.change("remove a controller and a worker", only(0, 2));
  await cluster.change("keep fewer backups", { "spec.backups.keep": 1 });
  await cluster.restore("restore", { from });
  await cluster.restore("restore from a file", { from: await api.upload(Buffer.from("A made-up archive.\n")) });
  await cluster.remove("delete");
  await cluster.remove("orphan", "&orphan=true");

  await worker!.setReachable(false);
  await cluster.change("remove a host that is down", only(0, 1, 2));
  await cluster.restore("restore without it", {
    from,
    resource: withValueAt(cluster.recorded, ["spec", "hosts"], listed.slice(0, 3)),
  });
  await worker!.setReachable(true);
  await worker!.run("systemctl stop k0sworker");
  await cluster.change("start a host");
  await worker!.run("rm /etc/k0s/slipway-owner");
  await cluster.change("adopt a host", {}, "&claim=adopt");

  const wipe = "systemctl stop k0scontroller; systemctl stop k0sworker; k0s reset; rm -r /etc/k0s /usr/local/bin/k0s";
  for (const host of [second!, worker!]) await host.run(wipe);
  clock.advance(DAY);
  await cluster.change("join hosts that have lost their disks, and back up");
  for (const host of hosts) await host.run(wipe);
  await cluster.restore("restore on empty hosts", { from });
  expectSnapshot("action-keys-k0s.txt", text());
});
