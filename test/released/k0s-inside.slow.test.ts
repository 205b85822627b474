import { expect, it } from "vitest";
import { parse } from "yaml";
import { MINUTE } from "../support/clock.ts";
import { REF } from "../support/k0s.ts";
import { open, readRecording } from "./support/recording.ts";

it("gives a k0s cluster that db480ab stored a token and an inventory at its next check, and writes no manifest", async () => {
  const recording = readRecording("db480ab", "at-rest");
  const { api, fleet, sweepAfter } = await open(recording);
  const metadata = { name: "shop", labels: { a: "1" } };
  fleet.kubernetes("POST", "/api/v1/namespaces?fieldManager=kubectl-client-side-apply", { metadata });
  await sweepAfter(25 * MINUTE);
  expect(fleet.statusWith(parse(await api.kubeconfig(REF)).users[0].user.token)).toBe(200);
  expect([(await api.status(REF)).phase, fleet.clusters()[0]!.applied]).toEqual(["Ready", []]);

  const document = recording.submitted.find(({ kind }) => kind === "K0sCluster")!;
  const awaiting = await api.apply({ ...document, spec: { ...document.spec, manifests: [] } });
  expect(awaiting.message).toContain("Needs approval: Delete Namespace shop");
  expect(await api.approve(awaiting)).toMatchObject({ state: "Succeeded" });
  expect(fleet.kubernetes("GET", "/api/v1/namespaces/shop")).toBeUndefined();
});

it("takes over the fields that db480ab applied with kubectl, even before any check", async () => {
  const recording = readRecording("db480ab", "at-rest");
  const { api, fleet } = await open(recording);
  const metadata = { name: "shop", labels: { a: "1" } };
  fleet.kubernetes("POST", "/api/v1/namespaces?fieldManager=kubectl-client-side-apply", { metadata });
  const document = recording.submitted.find(({ kind }) => kind === "K0sCluster")!;
  const manifests = [{ apiVersion: "v1", kind: "Namespace", metadata: { ...metadata, labels: { b: "2" } } }];
  await api.apply({ ...document, spec: { ...document.spec, manifests } });
  const { labels } = fleet.kubernetes("GET", "/api/v1/namespaces/shop").metadata;
  expect([labels.a, labels.b]).toEqual([undefined, "2"]);
});
