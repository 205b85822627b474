import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { folderWith } from "../cli/fixtures.ts";
import { runCli, spawnCli } from "../support/cli.ts";
import { aK0sCluster } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";
import { blocksOf, commandsOf } from "./markdown.ts";

/** `.ci/run` calls `npm test`, and test/package the other two, in a fresh clone. */
const RUN_ELSEWHERE = ["npm start", "npm test", "npm link"];
const NEED_AWS = ["npx cdk bootstrap", "npx cdk deploy", "slipway context add prod --stack Slipway"];

it("runs the README's commands, in order, on an embedded service of their own", async (test) => {
  const world = await startWorld({ hosts: 2, digitalOcean: { durations: { createCluster: 1, addNodes: 1 } } });
  const { hosts, k0s } = aK0sCluster(world.fleet, ["controller", "worker"]).spec;
  const cwd = folderWith(test, {
    key: world.fleet.privateKey,
    "k0sctl.yaml": stringify({
      apiVersion: "k0sctl.k0sproject.io/v1beta1",
      kind: "Cluster",
      spec: { k0s, hosts: hosts.map(({ role, ssh: { key, ...ssh } }) => ({ role, ssh: { ...ssh, keyPath: "key" } })) },
    }),
  });
  const { DIGITALOCEAN_TOKEN, ...endpoints } = world.env;
  const env = { ...endpoints, HOME: cwd };
  const printed = new Map<string, string>();

  for (const command of commandsOf("README.md").filter((line) => ![...RUN_ELSEWHERE, ...NEED_AWS].includes(line))) {
    const [program, ...args] = command.split(" ");
    expect(program, `Nothing runs "${command}"`).toBe("slipway");
    if (args[0] === "console") {
      printed.set(command, await visitConsole(args, { cwd, env }));
      continue;
    }
    // Without a terminal, these stand for the answers to the two questions.
    const [answer, stdin] = [args[0] === "apply" ? ["--yes"] : [], DIGITALOCEAN_TOKEN];
    const { code, stdout, stderr } = await runCli([...args, ...answer], { cwd, env, stdin });
    expect(code, `${command}\n${stdout}${stderr}`).toBe(0);
    printed.set(command, stdout);
  }

  expect(printed.get("slipway get")!.match(/Ready/g)).toHaveLength(2);
  expect(printed.get("slipway console")).toContain("<title>");
  expect(parse(readFileSync(`${cwd}/.kube/config`, "utf8"))["current-context"]).toBe("slipway-doks-staging");
});

it("applies the README's spec", async () => {
  const { api } = await startWorld();
  const [spec] = blocksOf("README.md", "yaml");
  expect(await api.apply(parse(spec!))).toMatchObject({ state: "Succeeded" });
});

async function visitConsole(args: string[], options: object) {
  const child = spawnCli(args, options);
  const exit = once(child, "exit");
  try {
    for await (const line of createInterface(child.stdout)) {
      const [link] = /http:\S+/.exec(line) ?? [];
      if (link) return await (await fetch(link)).text();
    }
    return "";
  } finally {
    child.kill("SIGINT");
    await exit;
  }
}
