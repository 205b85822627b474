import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { BRIDGE, SUBNET } from "./layout.ts";
import { sh } from "./processes.ts";

const CHECK_MS = 3000;

/** A TCP balancer on the bridge. Like a vendor's, it goes by a periodic check of each port, and tries no second target. */
export class Balancer {
  readonly address = `${SUBNET}.2`;
  targets: string[] = [];
  readonly #healthy = new Set<string>();
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();
  #timer?: NodeJS.Timeout;
  #turn = 0;

  async start(ports: number[]): Promise<void> {
    await sh(`ip address add ${this.address}/24 dev ${BRIDGE}`);
    for (const port of ports) {
      const server = createServer({ noDelay: true }, (client) => this.#pass(client, port));
      this.#servers.push(server);
      await once(server.listen(port, this.address), "listening");
    }
    this.#timer = setInterval(() => {
      for (const host of this.targets) for (const port of ports) this.#check(host, port);
    }, CHECK_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    for (const server of this.#servers) server.close();
    for (const socket of this.#sockets) socket.destroy();
    await sh(`ip address delete ${this.address}/24 dev ${BRIDGE}`);
  }

  #check(host: string, port: number): void {
    const socket = connect({ host, port, signal: AbortSignal.timeout(CHECK_MS) });
    socket.on("error", () => this.#healthy.delete(`${host}:${port}`));
    socket.on("connect", () => this.#healthy.add(`${host}:${port}`) && socket.destroy());
  }

  #pass(client: Socket, port: number): void {
    const healthy = this.targets.filter((host) => this.#healthy.has(`${host}:${port}`));
    const host = healthy[this.#turn++ % healthy.length];
    if (host === undefined) return void client.destroy();
    this.#sockets.add(client.on("close", () => this.#sockets.delete(client)));
    pipeline(client, connect({ host, port, noDelay: true }), client, () => client.destroy());
  }
}
