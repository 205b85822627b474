import { expect, it } from "vitest";
import { refOf } from "../support/api.ts";
import { DAY } from "../support/clock.ts";
import { open, readAgain, readRecording } from "./support/recording.ts";

const PATH = "/v1/resources/K0sCluster/edge";

it.for(["chart-values", "chart-values-dynamic"])(
  "%s that db480ab stored as text reach no viewer, change nothing on a host, and can be rolled back to",
  async (name) => {
    const recording = readRecording("db480ab", name);
    const { api, hosts, fleet, sweepAfter } = await open(recording);
    const [host, document] = [hosts[0]!, recording.submitted[0]!];
    const expectHidden = async (paths: string[]) => {
      for (const path of paths) expect(JSON.stringify(await readAgain(api, path))).not.toContain("made-up-chart");
    };
    await expectHidden(Object.keys(recording.replies));

    const atFirst = host.snapshot();
    await sweepAfter(DAY);
    expect((await api.status(refOf(document))).phase).toBe("Ready");
    const { spec } = await api.get(refOf(document));
    for (const same of [document, { ...document, spec }]) {
      const { id, steps } = await api.apply(same);
      expect(steps).toEqual([]);
      await expectHidden([`/v1/operations/${id}`]);
    }
    expect(host.snapshot()).toEqual(atFirst);

    const rollback = await api.apply(await api.ok("GET", `${PATH}/revisions/1`));
    expect(rollback.state).toBe("Succeeded");
    await expectHidden([`/v1/operations/${rollback.id}`]);
    const inUse = name.endsWith("dynamic") ? fleet.clusters()[0]!.applied.at(-1) : host.read("/etc/k0s/k0s.yaml");
    expect(inUse).toContain("made-up-chart-one");
  },
);
