import { type KeyRotation, keyRotationSchema, type ServiceKey, serviceKeySchema } from "../../../schemas/api/bodies.ts";
import type { HostKeyChange } from "../../../schemas/api/host-keys.ts";
import type { Requests } from "./requests.ts";

/** The service's own key, and the keys of hosts. */
export class Ssh {
  constructor(private readonly requests: Requests) {}

  key(): Promise<ServiceKey> {
    return this.requests.call(serviceKeySchema, "POST", "/v1/ssh-key");
  }

  rotateKey(): Promise<KeyRotation> {
    return this.requests.call(keyRotationSchema, "POST", "/v1/ssh-key/rotation");
  }

  retireKey(trials: string[]): Promise<ServiceKey> {
    return this.requests.call(serviceKeySchema, "POST", "/v1/ssh-key/retirement", { body: { trials } });
  }

  async acceptHostKey(change: HostKeyChange): Promise<void> {
    await this.requests.send("POST", "/v1/host-keys", { body: change });
  }
}
