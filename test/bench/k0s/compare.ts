/** Has the tools take turns on one set of hosts: install, apply again, and have the hosts wiped. */
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { bootHosts, type Lab } from "../../lab/hosts.ts";
import { SCRATCH } from "../../lab/layout.ts";
import { startReleaseServer } from "../../support/hosts/release-server.ts";
import { delaySettings, REAL_DELAYS } from "../../support/stand-in/delays.ts";
import { baselineFiles } from "./baseline.ts";
import { clusterFile, publish } from "./cluster-file.ts";
import { type RemoteCommand, startRecording, takeCommands } from "./commands.ts";
import { countReadyNodes, invocations, onEach, waitUntilSettled, wipe } from "./hosts.ts";
import type { Options } from "./options.ts";
import { startRelay } from "./relay.ts";
import { apply, type Tool, type Work } from "./tools.ts";

export interface Size {
  controllers: number;
  workers: number;
}

export interface Sample {
  tool: Tool;
  work: Work;
  seconds: number;
  /** Over the minute before the command ended. */
  load: number;
  /** By host, controllers first. */
  commands: RemoteCommand[][];
  output: string;
}

export async function compare(size: Size, { tools, rounds, keep }: Options): Promise<Sample[]> {
  const lab = await bootHosts(size.controllers + size.workers);
  if (!lab.isReal) await onEach(lab.hosts, "cat >>/etc/k0s-stand-in.sh", `\n${delaySettings(REAL_DELAYS)}\n`);
  await Promise.all(lab.hosts.map(startRecording));
  const relays = await Promise.all(lab.hosts.map(startRelay));
  const releases = await startReleaseServer([], { host: lab.bridgeAddress });
  const download = publish(lab, releases);
  const files = {
    "k0sctl.yaml": clusterFile(lab, size.controllers, download),
    ...baselineFiles(lab, size.controllers, download),
  };

  const samples: Sample[] = [];
  for (let round = 1; round <= rounds; round++) {
    for (const tool of round % 2 === 1 ? tools : tools.toReversed()) {
      for (const sample of await takeTurn(tool, lab, size, files)) {
        console.info(
          `round ${round}, ${tool}, ${sample.work}: ${sample.seconds.toFixed(1)} s, load ${sample.load.toFixed(1)}`,
        );
        if (keep) save(keep, `${lab.isReal ? "real" : "stand-in"}-${round}`, sample);
        samples.push(sample);
      }
    }
  }
  for (const relay of relays) relay.close();
  await Promise.all([releases.stop(), lab.stop()]);
  return samples;
}

async function takeTurn(
  tool: Tool,
  { hosts }: Lab,
  { workers }: Size,
  files: Record<string, string>,
): Promise<Sample[]> {
  const home = mkdtempSync(join(SCRATCH, `${tool}-`));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home, name), text);
  const measure = async (work: Work): Promise<Sample> => {
    await Promise.all(hosts.map(takeCommands));
    const result = await apply(tool, work, home);
    return { tool, work, ...result, load: loadavg()[0]!, commands: await Promise.all(hosts.map(takeCommands)) };
  };

  const install = await measure("install");
  const ready = await countReadyNodes(hosts[0]!);
  if (ready !== workers) throw new Error(`${tool} left ${ready} of ${workers} Nodes Ready:\n${install.output}`);

  await waitUntilSettled(hosts);
  const before = await invocations(hosts);
  const again = await measure("no change");
  if ((await invocations(hosts)) !== before) throw new Error(`${tool} restarted k0s with no change:\n${again.output}`);

  await wipe(hosts);
  return [install, again];
}

function save(folder: string, prefix: string, sample: Sample): void {
  mkdirSync(folder, { recursive: true });
  const name = `${prefix}-${sample.tool}-${sample.work.replace(" ", "-")}.json`;
  writeFileSync(join(folder, name), JSON.stringify(sample, undefined, 2));
}
