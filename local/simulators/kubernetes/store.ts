import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { BUILT_IN_TYPES, builtIn, type DefinitionSpec, qualified, type ResourceType, typesDefinedBy } from "./kinds.ts";
import { type ClusterState, type KubeObject, type Metadata, timestamp } from "./objects.ts";

/** A built-in kind may be given by its name. */
type Type = ResourceType | string;
export type ObjectName = Pick<Metadata, "name" | "namespace">;

const resolved = (type: Type): ResourceType => (typeof type === "string" ? builtIn(type) : type);
export const keyOf = ({ namespace = "", name }: ObjectName): string => `${namespace}/${name}`;

/** A cluster's etcd. What it returns is what it holds, so an object is changed only by putting another in its place. */
export class ObjectStore {
  constructor(
    readonly state: ClusterState,
    readonly now: () => number,
  ) {}

  types(): ResourceType[] {
    return [...BUILT_IN_TYPES, ...this.list<DefinitionSpec>("CustomResourceDefinition").flatMap(typesDefinedBy)];
  }

  get<Spec = Record<string, unknown>>(type: Type, name: ObjectName): KubeObject<Spec> | undefined {
    return this.shelf(type)[keyOf(name)] as KubeObject<Spec> | undefined;
  }

  list<Spec = Record<string, unknown>>(type: Type, namespace?: string): KubeObject<Spec>[] {
    const all = Object.values(this.shelf(type)) as KubeObject<Spec>[];
    return namespace ? all.filter(({ metadata }) => metadata.namespace === namespace) : all;
  }

  /** Stores it under a new resourceVersion, unless it is stored already. One that is being deleted may go at this. */
  put(type: Type, draft: Partial<KubeObject<unknown>> & { metadata: Metadata }): KubeObject {
    const { apiVersion, kind } = resolved(type);
    const metadata = { uid: randomUUID(), creationTimestamp: timestamp(this.now()), ...draft.metadata };
    const object: KubeObject = JSON.parse(JSON.stringify({ apiVersion, kind, ...draft, metadata }));
    const stored = this.get(type, metadata);
    if (stored && isDeepStrictEqual(stored, object)) return stored;
    object.metadata.resourceVersion = String(++this.state.revision);
    this.state.objects[qualified(resolved(type))] = Object.assign(this.shelf(type), { [keyOf(metadata)]: object });
    if (metadata.deletionTimestamp && !isHeld(object)) this.forget(type, metadata);
    return object;
  }

  /** Finalizers keep an object until they are removed, and a namespace or a definition stays until it is empty. */
  delete(type: Type, object: KubeObject<unknown>): KubeObject {
    const metadata = { deletionTimestamp: timestamp(this.now()), ...object.metadata };
    return this.put(type, { ...object, metadata, ...(type === builtIn("Namespace") && { status: TERMINATING }) });
  }

  forget(type: Type, name: ObjectName): void {
    delete this.shelf(type)[keyOf(name)];
    this.state.revision++;
  }

  has(uid: string | undefined): boolean {
    const shelves = Object.values(this.state.objects);
    return shelves.some((shelf) => Object.values(shelf).some(({ metadata }) => metadata.uid === uid));
  }

  private shelf(type: Type): Record<string, KubeObject> {
    return this.state.objects[qualified(resolved(type))] ?? {};
  }
}

const TERMINATING = { phase: "Terminating" };

function isHeld({ kind, metadata }: KubeObject): boolean {
  return kind === "Namespace" || kind === "CustomResourceDefinition" || Boolean(metadata.finalizers?.length);
}
