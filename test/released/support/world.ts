/** A world that is the same whenever it is started, so that stored bytes need no rewriting. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ssh2 from "ssh2";
import { vi } from "vitest";
import { SkippingClock } from "../../support/clock.ts";
import { createWorld } from "../../support/world.ts";

const VENDORS = ["digitalOcean", "controlPlane"] as const;
export type Simulators = Record<(typeof VENDORS)[number], object>;

const KEYS: { login: Pair; hosts: Pair[] } = JSON.parse(
  readFileSync(new URL("../stores/ssh-keys.json", import.meta.url), "utf8"),
);
type Pair = { private: string; public: string };

/** Nothing listens on these. Connections to them are led to the free ports that the servers took. */
const RELEASES_PORT = 2200;
export const portOf = (host: number) => RELEASES_PORT + 1 + host;

/** Only waits move it far, so neither the date nor a busy machine matters. It ticks because IDs sort by time. */
class PinnedClock extends SkippingClock {
  constructor(private time: number) {
    super();
  }

  override readonly now = () => ++this.time;

  override advance(milliseconds: number) {
    this.time += Math.ceil(milliseconds);
  }
}

export type PinnedWorld = Awaited<ReturnType<typeof createPinnedWorld>>;

/** One at a time, since the ports are redirected for the whole process. */
export async function createPinnedWorld(time: number, hosts: number, simulators?: Simulators) {
  const folder = mkdtempSync(join(tmpdir(), "slipway-simulators-"));
  if (simulators) for (const vendor of VENDORS) writeFileSync(join(folder, vendor), JSON.stringify(simulators[vendor]));

  const newKey = vi.spyOn(ssh2.utils, "generateKeyPairSync").mockReturnValue(KEYS.login);
  const world = await createWorld({
    hosts,
    clock: new PinnedClock(time),
    fleet: { readyAfter: { polls: 0 } },
    digitalOcean: { stateFile: join(folder, "digitalOcean") },
    controlPlane: { stateFile: join(folder, "controlPlane") },
    // The tokens have to come from the secret store.
    env: {
      DIGITALOCEAN_TOKEN: undefined,
      CPLN_TOKEN: undefined,
      K0S_RELEASES_URL: `http://127.0.0.1:${RELEASES_PORT}`,
    },
  });
  for (const [index, host] of world.hosts.entries()) {
    newKey.mockReturnValue(KEYS.hosts[index]!);
    host.changeHostKey();
  }
  newKey.mockRestore();

  const ports = new Map(world.hosts.map(({ port }, index) => [portOf(index), port]));
  const redirection = redirect(ports.set(RELEASES_PORT, Number(new URL(world.releases.url).port)));
  const { stop } = world;
  return Object.assign(world, {
    simulators(): Simulators {
      // A simulator saves its state when it is looked at.
      world.digitalOcean.clusters();
      world.controlPlane.list("gvc");
      const state = (vendor: string) => JSON.parse(readFileSync(join(folder, vendor), "utf8"));
      return { digitalOcean: state("digitalOcean"), controlPlane: state("controlPlane") };
    },
    async stop() {
      await stop();
      redirection.mockRestore();
      rmSync(folder, { recursive: true });
    },
  });
}

function redirect(ports: Map<number, number>) {
  const { connect } = Socket.prototype;
  return vi.spyOn(Socket.prototype, "connect").mockImplementation(function (this: Socket, ...args) {
    // net.connect passes its arguments as one array.
    const [options] = args.flat() as unknown as { port: number }[];
    const port = ports.get(Number(options?.port));
    if (port) options!.port = port;
    return connect.apply(this, args);
  });
}
