import { hostId } from "../../../schemas/kinds/k0s/connection.ts";
import { SlipwayError } from "../../engine/errors.ts";
import { canonicalJson } from "../../engine/ids.ts";
import type { WinRmConnection } from "../winrm/connection.ts";
import { LockoutGuard } from "../winrm/lockout.ts";
import { inTurnAt } from "./bastion-queue.ts";
import { Connection, type Destination } from "./connection.ts";
import { noMachine } from "./errors.ts";
import { fingerprint } from "./host-key.ts";
import { Identities } from "./identities.ts";
import { LocalShell } from "./local-shell.ts";
import { type Login, loginChain, type Reachable, type SshContext, type WinRmLogin } from "./login.ts";
import { Pool } from "./pool.ts";

export type Link = Connection | WinRmConnection | LocalShell;

/** Opens connections to hosts, over one shared connection to each bastion. */
export class Dialer {
  readonly #bastions = new Pool<Connection>();
  readonly #identities: Identities;
  readonly #lockoutGuard = new LockoutGuard();

  constructor(private readonly context: SshContext) {
    this.#identities = new Identities(context);
  }

  async open({ id, ssh: login }: Reachable): Promise<Link> {
    const { machine, serviceKeyFailed } = this.context.ssh;
    if (login.local) {
      if (machine === undefined) throw noMachine(id);
      return new LocalShell(id, machine.searchPath);
    }
    try {
      return await (login.winRM
        ? this.#dialWinRm(id, login, login.winRM)
        : this.#destinationOf(id, login).then(Connection.open));
    } catch (error) {
      if (error instanceof SlipwayError && loginChain(login).some(({ serviceKey }) => serviceKey))
        serviceKeyFailed(error);
      throw error;
    }
  }

  closeBastions(): void {
    this.#bastions.closeAll();
  }

  async #destinationOf(id: string, login: Login): Promise<Destination> {
    const { address, port, user, hostKey, bastion } = login;
    return {
      id,
      address,
      port,
      user,
      methods: await this.#identities.of(id, login),
      expected: hostKey && (await this.context.ssh.currentHostKey(id, fingerprint(hostKey))),
      via: bastion && (await this.#connectTo(bastion)),
    };
  }

  async #dialWinRm(id: string, login: Login, winRM: WinRmLogin): Promise<WinRmConnection> {
    // Most clusters have no use for these, nor for the parser and the digest that they load.
    const [{ WinRmConnection }, { endpointOf }] = await Promise.all([
      import("../winrm/connection.ts"),
      import("../winrm/endpoint.ts"),
    ]);
    const via = login.bastion && (await this.#connectTo(login.bastion));
    return await WinRmConnection.open(await endpointOf(this.context, id, login, winRM, via), this.#lockoutGuard);
  }

  /** By the whole login, so that a connection never serves a host that expects another key of that bastion. */
  #connectTo(bastion: Login): Promise<Connection> {
    return this.#bastions.get(canonicalJson(bastion), async () => {
      const destination = await this.#destinationOf(hostId(bastion), bastion);
      return await inTurnAt(bastion, () => Connection.open(destination));
    });
  }
}
