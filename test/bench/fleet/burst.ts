/** 100 submissions at once, half of them to the same resource. See docs/operations/change-speed.md. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Api } from "../../support/api.ts";
import { aDoksCluster, pool } from "../../support/specs.ts";
import { median, spread } from "../statistics.ts";
import { readyTimes, startServed } from "./served.ts";
import { verdict } from "./verdict.ts";

const HALF = 50;
const BARE_SERVER = `const server = http.createServer((request, reply) => request.pipe(reply.writeHead(202)));
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));`;

const specs = Array.from({ length: HALF }, (_, index) => [
  aDoksCluster({ nodePools: [pool("web", index + 1)] }, { name: "contested" }),
  aDoksCluster({}, { name: `team-${index}` }),
]).flat();

function burst(api: Api) {
  const started = performance.now();
  return Promise.all(
    specs.map(async (spec) => {
      const { status, body } = await api.request("PUT", `/v1/resources/doks/${spec.metadata.name}`, spec);
      if (status !== 202) throw new Error(`A submission was answered with ${status}.`);
      return { spec, generation: body.resource?.generation, seconds: (performance.now() - started) / 1000 };
    }),
  );
}

async function burstOfBareServer() {
  const server = spawn(process.execPath, ["-e", BARE_SERVER]);
  const port = Number(String(await once(server.stdout, "data")));
  const api = new Api((method, path, { body }) => fetch(`http://127.0.0.1:${port}${path}`, { method, body }));
  return burst(api).finally(() => server.kill());
}

export async function measureBurst() {
  // The first only warms the client up.
  await burstOfBareServer();
  const bare = await burstOfBareServer();
  const { api, digitalOcean, cpuSeconds, stop } = await startServed();
  const cpuBefore = cpuSeconds();
  const answers = await burst(api);
  console.info(`Seconds of the service's CPU until the last answer: ${(cpuSeconds() - cpuBefore).toFixed(2)}`);
  const seconds = answers.map(({ seconds }) => seconds);
  console.info(
    `Seconds to a bare server's answer: ${spread(
      bare.map(({ seconds }) => seconds),
      2,
    )}`,
  );
  console.info(`Seconds to the service's answer: ${spread(seconds, 2)}`);
  verdict("Median seconds", median(seconds), 0.5);

  await readyTimes(api, HALF + 1);
  await stop();
  const contested = answers.filter(({ spec }) => spec.metadata.name === "contested");
  const last = contested.reduce((newest, answer) => (answer.generation > newest.generation ? answer : newest));
  const [live, duplicate] = digitalOcean.clusters().filter(({ name }) => name === "contested");
  if (duplicate || last.generation !== HALF || live?.node_pools[0]?.count !== last.spec.spec.nodePools[0]!.nodeCount)
    throw new Error("The contested cluster does not have the last of the specs.");
}
