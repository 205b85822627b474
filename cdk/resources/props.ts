import type { Duration, RemovalPolicy } from "aws-cdk-lib";
import type { ResourceOf, Spec } from "../../client/kinds.ts";
import type { Kind } from "../../schemas/kinds/registry.ts";

/** A `Slipway` construct, or the `Endpoint` output of one that is deployed in the same account. */
export interface SlipwayService {
  readonly endpoint: string;
}

export interface ResourceProps<K extends Kind> {
  readonly service: SlipwayService;

  /** Another name is another resource: the new one is made, and then the old one is removed. */
  readonly name: string;

  /** As in a file. It may hold tokens, and takes secrets only as `{ secretRef: NAME }`. */
  readonly spec: Spec<K>;

  readonly labels?: Record<string, string>;

  readonly policy?: ResourceOf["policy"];

  /** Resources that are applied first and deleted last, each as a construct's `ref` or like `doks/staging`. */
  readonly dependsOn?: string[];

  /**
   * `adopt` takes on what exists already. `take-over` also takes it from another service, set or construct.
   * @default a name that is in use fails the deploy
   */
  readonly claim?: "adopt" | "take-over";

  /**
   * Approves the destructive actions of a create or an update, such as the removal of a pool.
   * @default such a change fails the deploy before it starts or, without waiting, is left for an approver
   */
  readonly allowDestructive?: boolean;

  /**
   * `DESTROY` deletes the resource with its construct.
   * @default RETAIN: Slipway forgets it, and leaves it running
   */
  readonly removalPolicy?: RemovalPolicy;

  /**
   * `false` completes once the service has accepted the change. The construct then has no outputs.
   * @default true
   */
  readonly wait?: boolean;

  /**
   * How long to wait, up to 55 minutes. The deploy then fails, and the service carries on.
   * @default 55 minutes
   */
  readonly timeout?: Duration;
}

export interface AddOnProps extends ResourceProps<"AddOn"> {
  /**
   * The Kubernetes version that the chart is rendered for, such as 1.33.
   * @default the version in the spec of the cluster's construct
   */
  readonly kubeVersion?: string;
}
