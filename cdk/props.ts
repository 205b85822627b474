import type { Duration } from "aws-cdk-lib";
import type { IVpc, SubnetSelection } from "aws-cdk-lib/aws-ec2";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import type { VENDORS } from "../schemas/kinds/vendors.ts";
import type { K0S_CHANNELS, K0S_RELEASES } from "../schemas/workers.ts";

type UrlProp = ((typeof VENDORS)[number]["api"] | typeof K0S_RELEASES | typeof K0S_CHANNELS)["prop"];

/** Where the service reaches vendors' APIs and k0s's releases, for a proxy or a mirror. A spec can never set these. */
export type SlipwayUrls = { readonly [Prop in UrlProp]?: string };

export interface SlipwayProps extends SlipwayUrls {
  /**
   * How often every resource is checked for drift, upkeep and abandoned work: whole minutes, up to 8 hours.
   * @default 5 minutes
   */
  readonly schedule?: Duration;

  /**
   * Encrypts the table, the bucket and the secrets. A later deploy that drops or swaps it is refused.
   * @default keys that AWS manages
   */
  readonly kmsKey?: IKey;

  /**
   * Is told of alarms, and of resources that fail, drift, degrade, await approval or are about to expire.
   * @default nobody is told; the events and the alarms still exist
   */
  readonly topic?: ITopic;

  /**
   * Where the SSH worker runs, to reach private hosts or to have a fixed address. Its subnets need a way to AWS's APIs.
   * A later deploy that drops or swaps it is refused.
   * @default outside any VPC, with an address that changes
   */
  readonly vpc?: IVpc;

  /** @default the VPC's private subnets with egress */
  readonly vpcSubnets?: SubnetSelection;

  /**
   * The public IPv4 addresses or ranges that the `vpc`'s traffic comes from, such as those of its NAT gateways. The
   * firewalls of the machines that Slipway makes open SSH only to these. A later deploy that drops this is refused.
   * @default SSH is open to a spec's `allowSsh` or, without that, to anyone
   */
  readonly sshSources?: string[];

  /**
   * The name of a restored or retained table to take up. The service starts paused on it. A later deploy that drops
   * this is refused.
   * @default the stack makes a table
   */
  readonly table?: string;

  /**
   * The name of the bucket that an earlier stack has left behind with `table`. The secrets come with it. Only for a new
   * stack: a later deploy that adds, drops or swaps this is refused.
   * @default the stack makes a bucket
   */
  readonly bucket?: string;

  /**
   * The ID of the deployed VPC, or the ARN of the deployed key, that this deploy may drop or swap. What a key has
   * encrypted is lost to the service with it. Or the ARN of a stack that still exists, and no longer uses `bucket`.
   */
  readonly giveUp?: string[];

  /**
   * Lets the SSH worker reach IPv6 addresses. All of its subnets must be dual-stack.
   * @default false
   */
  readonly ipv6?: boolean;

  /**
   * The ARNs of roles and users that the bucket does not keep from k0s backups, which hold the clusters' CA keys. They
   * still need `s3:GetObject`.
   * @default only the SSH worker
   */
  readonly backupReaders?: string[];

  /**
   * Whether to add a CloudWatch dashboard.
   * @default false
   */
  readonly dashboard?: boolean;

  /** @default 3 months */
  readonly logRetention?: RetentionDays;
}
