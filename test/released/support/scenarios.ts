/** How each store comes about. Only the recorder runs these. */
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import type { Operation } from "../../../schemas/api/bodies.ts";
import type { Document } from "../../support/api.ts";
import { HOUR } from "../../support/clock.ts";
import { aGvc, aLocation, anMk8s, aSecret, generic } from "../../support/controlplane.ts";
import { BIG } from "../../support/digitalocean.ts";
import { at, CURRENT, NEXT } from "../../support/k0s.ts";
import { aMember, planRollout } from "../../support/rollouts.ts";
import { aDoksCluster, aK0sCluster, pool } from "../../support/specs.ts";
import { type PinnedWorld, portOf } from "./world.ts";

interface Scenario {
  hosts?: number;
  /** Returns at the moment to record, with the resources as they were last sent. */
  play(world: PinnedWorld): Promise<Document[]>;
}

const WORKER = { role: "worker", installFlags: ["--labels=tier=batch,zone=a", "--taints=dedicated=batch:NoSchedule"] };
const TWO_POOLS = generic({ nodePools: [{ name: "general" }, { name: "spare" }] });

/** The service downloads k0s, because only its own connections are redirected. */
function aCluster({ fleet }: PinnedWorld, hosts: { role: string }[], spec?: object) {
  const outlines = hosts.map((host, index) => ({ ...host, uploadBinary: true, ssh: { port: portOf(index) } }));
  return aK0sCluster(fleet, outlines, spec);
}

async function ends(state: Operation["state"], pending: Promise<Operation>) {
  const operation = await pending;
  assert.equal(operation.state, state, operation.message);
  return operation;
}

async function applyAll({ api }: PinnedWorld, ...documents: Document[]) {
  for (const document of documents) await ends("Succeeded", api.apply(document, "?set=fleet"));
}

/** Resolves when a matching request has taken effect. Its reply never comes, as if the service had died there. */
function cutAfter<Request>(
  { runtime }: PinnedWorld,
  server: { intercept?(request: Request, when: string): unknown },
  matches: (request: Request) => boolean,
) {
  return new Promise<void>((resolve) => {
    server.intercept = (request, when) => {
      if (when !== "after" || !matches(request)) return undefined;
      runtime.workflows.stop();
      resolve();
      return new Promise(() => {});
    };
  });
}

/** Applies a chart twice, so that a plan has both its old values and its new ones. */
function withChart(dynamicConfig: boolean): Scenario {
  const charted = (world: PinnedWorld, values: string) => {
    const charts = [{ name: "db", chartname: "acme/db", namespace: "db", values }];
    const { k0s } = at(CURRENT, { extensions: { helm: { charts } } });
    return aCluster(world, [{ role: "controller+worker" }], { k0s: { ...k0s, dynamicConfig } });
  };
  return {
    hosts: 1,
    async play(world) {
      const last = charted(world, "password: made-up-chart-two\n");
      await applyAll(world, charted(world, "password: made-up-chart-one\n"), last);
      await world.runtime.workflows.idle();
      return [last];
    },
  };
}

export const SCENARIOS: Record<string, Scenario> = {
  "at-rest": {
    hosts: 4,
    async play(world) {
      const { api, controlPlane, digitalOcean, storage } = world;
      await api.ok("PUT", "/v1/secrets/proxy", { value: "made-up-proxy-password" });
      await api.ok("POST", "/v1/ssh-key");
      controlPlane.createServiceAccount("kubectl");
      const files = [{ src: await api.upload(Buffer.from("A made-up file.\n")), dst: "/etc/k0s/motd" }];
      const worker = { ...WORKER, files, environment: { PROXY_PASSWORD: { secretRef: "proxy" } } };
      const controller = { role: "controller" };
      const k0s = aCluster(world, [controller, controller, { role: "controller+worker" }, worker], {
        ...at(CURRENT, { telemetry: { enabled: false } }),
        manifests: [{ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } }],
        backups: { every: "12h", keep: 2 },
      });
      const documents = [
        aLocation(),
        aSecret({ data: { payload: "made-up-second-value" } }),
        anMk8s({ ...TWO_POOLS, kubeconfigServiceAccount: "kubectl", addOns: { byok: { location: "home" } } }),
        aGvc({ staticPlacement: { locationLinks: ["home"] } }, { dependsOn: ["ControlPlaneSecret/token"] }),
        aDoksCluster({ destroyAllAssociatedResources: true }, { labels: { env: "staging" } }),
        k0s,
      ];
      await applyAll(world, aDoksCluster({ nodePools: [pool("web", 1)] }), aSecret(), ...documents);
      controlPlane.addChild("shop", "workload", "api");
      digitalOcean.attachResource("staging", "volumes", "data");

      const expiring = aDoksCluster({ nodePools: [pool("web", 1)] }, { name: "trial", policy: { ttl: "30d" } });
      await ends("Succeeded", api.approve(await api.apply(expiring)));

      await world.sweepAfter(13 * HOUR);
      await ends("Succeeded", api.follow(await api.ok("POST", "/v1/tasks/backup/k0s/edge")));
      // Slipway keeps an archive as it comes, and these hold the stand-in's own records.
      const ref = { kind: "K0sCluster", name: "edge" } as const;
      for (const { id } of await storage.backups.list(ref))
        await storage.backups.put(ref, id, Readable.from(["A made-up archive.\n"]));
      await world.runtime.workflows.idle();
      return [...documents, expiring];
    },
  },

  "chart-values": withChart(false),
  "chart-values-dynamic": withChart(true),

  "mid-change-digitalocean": {
    async play(world) {
      await applyAll(world, aDoksCluster());
      const changed = aDoksCluster({ nodePools: [pool("web", 2, BIG)] });
      const { fingerprint } = await world.api.preview(changed);
      const awaiting = await ends("AwaitingApproval", world.api.apply(changed, `?fingerprint=${fingerprint}`));
      const cut = cutAfter(world, world.digitalOcean, ({ method }) => method === "POST");
      await Promise.all([world.api.submitApproval(awaiting), cut]);
      return [changed];
    },
  },

  "mid-change-k0s": {
    hosts: 3,
    async play(world) {
      const hosts = [{ role: "controller" }, { role: "controller" }, WORKER];
      await applyAll(world, aCluster(world, hosts));
      const upgraded = aCluster(world, hosts, at(NEXT));
      const cut = cutAfter(world, world.hosts[0]!, (command) => /\bdrain\b.*host-3/.test(command));
      await Promise.all([world.api.submit(upgraded), cut]);
      return [upgraded];
    },
  },

  "awaiting-approval": {
    hosts: 2,
    async play(world) {
      const { api } = world;
      await applyAll(world, aDoksCluster(), anMk8s(TWO_POOLS), aGvc());
      await applyAll(world, aCluster(world, [{ role: "controller" }, WORKER]));
      world.controlPlane.addChild("shop", "workload", "api");
      await ends("AwaitingApproval", api.requestDeletion("gvc/shop"));
      const smaller = [aDoksCluster({ nodePools: [pool("web", 2)] }), aCluster(world, [{ role: "controller" }])];
      for (const document of smaller) await ends("AwaitingApproval", api.apply(document));

      // The pause leaves an approval stored, and its work not begun.
      const approved = await ends("AwaitingApproval", api.apply(anMk8s()));
      await api.pause("mk8s/edge");
      await api.submitApproval(approved);
      await world.runtime.workflows.idle();
      return [...smaller, anMk8s()];
    },
  },

  "mid-rollout": {
    async play(world) {
      const names = ["staging", "prod-a", "prod-b"];
      await applyAll(world, ...names.map((name) => aMember(name)));
      const larger = names.map((name) => aMember(name, [pool("web", 1), pool("jobs", 1)]));
      const request = await planRollout(world.api, larger, "env=staging,50%,100%", "1m");
      let added = 0;
      const cut = cutAfter(world, world.digitalOcean, ({ method }) => method === "POST" && ++added === 2);
      await Promise.all([world.api.ok("POST", "/v1/rollouts", request), cut]);
      return larger;
    },
  },
};
