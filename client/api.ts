import type { Permission } from "../cli/client/permissions.ts";
import { Backups } from "../cli/client/routes/backups.ts";
import { Control } from "../cli/client/routes/control.ts";
import { Credentials } from "../cli/client/routes/credentials.ts";
import { Operations } from "../cli/client/routes/operations.ts";
import { Requests } from "../cli/client/routes/requests.ts";
import { Resources } from "../cli/client/routes/resources.ts";
import { Rollouts } from "../cli/client/routes/rollouts.ts";
import { Secrets } from "../cli/client/routes/secrets.ts";
import { Ssh } from "../cli/client/routes/ssh.ts";
import { hasStatus } from "../cli/errors.ts";
import { type Health, healthSchema, type ServiceInfo, serviceInfoSchema } from "../schemas/api/bodies.ts";
import { QUERIES, type QueryInput, type QueryName, type QueryOutput } from "../schemas/api/queries.ts";
import type { Kind } from "../schemas/kinds/registry.ts";
import { isForbidden } from "./http-errors.ts";
import { Changes } from "./requests.ts";
import type { HttpRequest, Transport } from "./transport.ts";

/** For each permission, a request that needs it. `_` is no valid name, so none of them can change anything. */
const TRIALS: Record<Permission, [HttpRequest["method"], string]> = {
  viewer: ["GET", "/v1/resources/doks/_"],
  planner: ["POST", "/v1/previews/doks/_"],
  operator: ["POST", "/v1/checks/doks/_"],
  approver: ["POST", "/v1/approvals/doks/_"],
  "kubeconfig reader": ["GET", "/v1/kubeconfigs/doks/_"],
};

/** The service's HTTP API, typed. */
export class Api {
  readonly endpoint: URL;
  readonly resources: Resources;
  readonly operations: Operations;
  readonly changes: Changes;
  readonly control: Control;
  readonly rollouts: Rollouts;
  readonly backups: Backups;
  readonly secrets: Secrets;
  readonly credentials: Credentials;
  readonly ssh: Ssh;
  private readonly requests: Requests;

  constructor(readonly transport: Transport) {
    this.endpoint = transport.endpoint;
    this.requests = new Requests(transport);
    this.resources = new Resources(this.requests);
    this.operations = new Operations(this.requests);
    this.changes = new Changes(this.requests);
    this.control = new Control(this.requests);
    this.rollouts = new Rollouts(this.requests);
    this.backups = new Backups(this.requests);
    this.secrets = new Secrets(this.requests);
    this.credentials = new Credentials(this.requests);
    this.ssh = new Ssh(this.requests);
  }

  service(): Promise<ServiceInfo> {
    return this.requests.call(serviceInfoSchema, "GET", "/v1/service");
  }

  health(): Promise<Health> {
    return this.requests.call(healthSchema, "GET", "/v1/health");
  }

  /** Whether the caller has a permission: only a request that is let through can be refused as invalid. */
  async allows(permission: Permission): Promise<boolean> {
    try {
      await this.requests.send(...TRIALS[permission]);
    } catch (error) {
      if (isForbidden(error)) return false;
      if (!hasStatus(error, 422)) throw error;
    }
    return true;
  }

  query<Name extends QueryName>(name: Name, kind: Kind, input: QueryInput<Name>): Promise<QueryOutput<Name>> {
    return this.requests.call(QUERIES[name].output, "POST", `/v1/queries/${name}/${kind}`, { body: input });
  }
}
