import type { Mark } from "../../../engine/provider.ts";
import type { Kubernetes } from "../../../vendors/kubernetes/client.ts";
import { ApiRefusal } from "../../../vendors/kubernetes/errors.ts";
import type { SshContext } from "../../../vendors/ssh/login.ts";
import type { Remote } from "../../../vendors/ssh/remote.ts";
import { isUnreachable, openApi } from "../entrance.ts";
import type { HostRecord } from "../memo.ts";

/** The controllers' API servers, over the SSH connections that a step has anyway. */
export class ControllerApis {
  readonly #open = new Map<string, Promise<Kubernetes>>();

  constructor(
    private readonly remote: Remote,
    private readonly context: SshContext,
    private readonly mark: Mark,
  ) {}

  /** `work` may run twice: a restart since the last call may have changed the port, the credential or the cluster. */
  async use<T>(host: HostRecord, work: (api: Kubernetes) => Promise<T>): Promise<T> {
    const kept = this.#open.get(host.id);
    const opening = kept ?? openApi(this.remote, this.context, this.mark, host);
    this.#open.set(host.id, opening);
    const forget = (): boolean => this.#open.get(host.id) === opening && this.#open.delete(host.id);
    const api = await opening.catch((error: unknown) => {
      forget();
      throw error;
    });
    try {
      return await work(api);
    } catch (error) {
      if (!(isUnreachable(error) || (error instanceof ApiRefusal && error.status === 401))) throw error;
      if (forget()) api.close();
      if (kept === undefined) throw error;
      return await this.use(host, work);
    }
  }
}
