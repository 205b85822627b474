/** 100 submissions at once, half of them to the same resource. */
import { SIMULATOR_TOKEN } from "../../../local/simulators/digitalocean/index.ts";
import { aDoksCluster, pool } from "../../support/specs.ts";
import { createWorld } from "../../support/world.ts";
import { spread } from "../statistics.ts";
import { verdict } from "./verdict.ts";

const HALF = 50;

export async function measureBurst() {
  const world = await createWorld({ digitalOcean: { accounts: [{ token: SIMULATOR_TOKEN, dropletLimit: 500 }] } });
  const { api, digitalOcean } = world;
  const specs = Array.from({ length: HALF }, (_, index) => [
    aDoksCluster({ nodePools: [pool("web", index + 1)] }, { name: "contested" }),
    aDoksCluster({}, { name: `team-${index}` }),
  ]).flat();
  const answers = await Promise.all(
    specs.map(async (spec) => {
      const started = performance.now();
      const { status, body } = await api.request("PUT", `/v1/resources/doks/${spec.metadata.name}`, spec);
      return { spec, status, generation: body.resource?.generation, seconds: (performance.now() - started) / 1000 };
    }),
  );
  await world.runtime.workflows.idle();

  const contested = answers.filter(({ spec }) => spec.metadata.name === "contested");
  const last = contested.reduce((newest, answer) => (answer.generation > newest.generation ? answer : newest));
  const live = digitalOcean.clusters().filter(({ name }) => name === "contested");
  const isLastLive = live.length === 1 && live[0]!.node_pools[0]!.count === last.spec.spec.nodePools[0]!.nodeCount;
  const ready = (await api.list()).filter(({ status }) => status.phase === "Ready").length;
  await world.stop();

  console.info(`Seconds to an answer: ${spread(answers.map(({ seconds }) => seconds))}`);
  verdict("Submissions not accepted", answers.filter(({ status }) => status !== 202).length, 0);
  verdict("Resources not Ready", HALF + 1 - ready, 0);
  console.info(`Generation ${last.generation} is what exists: ${isLastLive ? "met" : "missed"}`);
}
