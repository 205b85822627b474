import { Aspects, CustomResource, Lazy, RemovalPolicy, Stack, Stage, Token } from "aws-cdk-lib";
import { Construct } from "constructs";
import { DependencyGraph, relationsOf } from "../../schemas/kinds/dependencies.ts";
import { formatRef, type Kind } from "../../schemas/kinds/registry.ts";
import { API_VERSION, type Resource } from "../../schemas/kinds/resource.ts";
import { prepareAddOn } from "./add-on.ts";
import { checkAtSynthesis } from "./check.ts";
import { attributeName, type Options, type Properties } from "./properties.ts";
import type { ResourceProps } from "./props.ts";
import { keyOf, ResourceProvider, rootOf } from "./provider.ts";
import { splitTokens } from "./tokens.ts";

/** CloudFormation gives up after an hour, without saying why. */
const LONGEST_MINUTES = 55;
/** An update's event holds the resource twice, and Lambda and Step Functions take 256 KiB. */
const MOST_BYTES = 96 * 1024;

/** The constructs of one service in one stage, by their refs. */
type Peers = Map<string, { construct: Construct; resource: Resource }>;
const PEERS = new WeakMap<Construct, Map<string, Peers>>();

/** What the constructs of all kinds share. */
export abstract class SlipwayResource extends Construct {
  /** Such as `doks/staging`. A construct whose spec or `dependsOn` names it is deployed after this one. */
  readonly ref: string;
  readonly #custom: CustomResource;
  readonly #outputs = new Set<string>();
  readonly #waits: boolean;

  protected constructor(scope: Construct, id: string, kind: Kind, props: ResourceProps<Kind>, kubeVersion?: string) {
    super(scope, id);
    const { service, name, labels, policy, dependsOn, spec } = props;
    const [stack, where] = [Stack.of(this), this.node.path];
    const written = { apiVersion: API_VERSION, kind, metadata: { name, labels }, policy, dependsOn, spec };
    const resource = checkAtSynthesis(where, written);
    const options = optionsOf(where, props);
    this.ref = formatRef({ kind, name });
    this.#waits = options.wait;
    const peers = this.#join(keyOf(service, this), resource);

    const cluster = peers.get(relationsOf(resource)?.within ?? "")?.resource;
    const addOn = kind === "AddOn" ? prepareAddOn(this, resource, kubeVersion ?? cluster) : undefined;
    const properties: Properties = {
      Endpoint: service.endpoint,
      ...splitTokens({ ...written, spec: addOn?.spec ?? spec }),
      Options: JSON.stringify(options),
      Bundles: addOn?.bundles ?? [],
      Outputs: Lazy.uncachedList({ produce: () => [...this.#outputs].sort() }, { omitEmpty: true }),
      RootStack: rootOf(stack).stackId,
      Address: this.node.addr,
    };
    this.node.addValidation({ validate: () => faultsOf(JSON.stringify(stack.resolve(properties))) });

    const provider = ResourceProvider.of(this);
    const { serviceToken } = provider;
    this.#custom = new CustomResource(this, "Resource", {
      serviceToken,
      resourceType: `Custom::Slipway${kind}`,
      properties,
    });
    const approves = options.allowDestructive || options.onRollback === "delete";
    this.#custom.node.addDependency(
      provider.allowRoutes(service, kind, "Manage"),
      ...(approves ? [provider.allowRoutes(service, kind, "Approve")] : []),
      ...(addOn?.objectsArn
        ? [provider.allowRoutes(service, kind, "Upload"), provider.allowAssets(addOn.objectsArn)]
        : []),
      // The endpoint exists before its routes and workers do, and outlasts them.
      ...(Construct.isConstruct(service) ? [service] : []),
    );
  }

  /** One of `status.outputs` as text, by its path, such as `nodePools[0].id`. The deploy fails if there is none. */
  output(path: string): string {
    if (!this.#waits) throw new Error(`${this.node.path} has wait: false, so its output ${path} is not known in time.`);
    this.#outputs.add(path);
    return this.#custom.getAttString(attributeName(path));
  }

  #join(serviceKey: string, resource: Resource): Peers {
    const stage = Stage.of(this) ?? this.node.root;
    const key = `${Stack.of(this).environment} ${serviceKey}`;
    const services = PEERS.get(stage) ?? new Map<string, Peers>();
    const peers: Peers = services.get(key) ?? new Map();
    PEERS.set(stage, services.set(key, peers));
    const twin = peers.get(this.ref)?.construct;
    if (twin) throw new Error(`${this.node.path} and ${twin.node.path} are both ${this.ref}. Give each its own name.`);
    peers.set(this.ref, { construct: this, resource });

    // At synthesis, since what it names may be made later in the app.
    const visit = (node: Construct): void => {
      if (node !== this) return;
      const graph = new DependencyGraph([...peers].map(([ref, peer]) => [ref, relationsOf(peer.resource)]));
      // The graph cannot read a ref whose name is a token.
      const text = JSON.stringify(resource);
      const byToken = [...peers.keys()].filter(
        (ref) => Token.isUnresolved(ref) && ref !== this.ref && text.includes(ref),
      );
      this.node.addDependency(
        ...[...graph.prerequisitesOf(this.ref), ...byToken].flatMap((ref) => peers.get(ref)?.construct ?? []),
      );
    };
    Aspects.of(this).add({ visit });
    return peers;
  }
}

function optionsOf(where: string, props: ResourceProps<Kind>): Options {
  const { claim, allowDestructive = false, wait = true, timeout, removalPolicy = RemovalPolicy.RETAIN } = props;
  const timeoutMinutes = timeout?.toMinutes({ integral: false }) ?? LONGEST_MINUTES;
  if (Token.isUnresolved(timeoutMinutes) || timeoutMinutes <= 0 || timeoutMinutes > LONGEST_MINUTES) {
    throw new Error(`${where}'s timeout may be up to ${LONGEST_MINUTES} minutes. For longer work, set wait to false.`);
  }
  if (removalPolicy === RemovalPolicy.SNAPSHOT) throw new Error(`${where} has no snapshots. Use RETAIN or DESTROY.`);
  const onRemoval = removalPolicy === RemovalPolicy.DESTROY ? "delete" : "orphan";
  const onRollback = removalPolicy === RemovalPolicy.RETAIN ? "keep" : "delete";
  return { claim, allowDestructive, wait, timeoutMinutes, onRemoval, onRollback };
}

function faultsOf(properties: string): string[] {
  return [
    /\{\{resolve:(secretsmanager|ssm-secure):/.test(properties) &&
      "CloudFormation resolves no secret for a custom resource. Store it in Slipway, and write { secretRef: NAME }.",
    Buffer.byteLength(properties) > MOST_BYTES &&
      `It is larger than ${MOST_BYTES / 1024} KiB. Move an add-on's objects to a file, or apply it with the CLI.`,
  ].filter((fault) => fault !== false);
}
