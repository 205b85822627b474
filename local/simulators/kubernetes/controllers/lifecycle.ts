import { type DefinitionSpec, type ResourceType, typesDefinedBy } from "../kinds.ts";
import type { KubeObject } from "../objects.ts";
import type { ObjectStore } from "../store.ts";

const DEFINITION = "CustomResourceDefinition";

export function establishDefinitions(store: ObjectStore): void {
  for (const definition of store.list<DefinitionSpec>(DEFINITION)) {
    const since = { status: "True", lastTransitionTime: definition.metadata.creationTimestamp };
    const conditions = [
      { type: "NamesAccepted", reason: "NoConflicts", ...since },
      { type: "Established", reason: "InitialNamesAccepted", ...since },
    ];
    store.put(DEFINITION, { ...definition, status: { acceptedNames: definition.spec?.names, conditions } });
  }
}

/** Deletes what is in a namespace or of a definition that is going, and what has lost its owners. */
export function collectGarbage(store: ObjectStore): void {
  const types = store.types();
  const empty = (kind: string, holder: KubeObject<unknown>, contents: ResourceType[], namespace?: string): void => {
    if (!holder.metadata.deletionTimestamp) return;
    for (const type of contents) for (const object of store.list(type, namespace)) store.delete(type, object);
    const isEmpty = contents.every((type) => store.list(type, namespace).length === 0);
    if (isEmpty && !holder.metadata.finalizers?.length) store.forget(kind, holder.metadata);
  };
  for (const namespace of store.list("Namespace")) empty("Namespace", namespace, types, namespace.metadata.name);
  for (const definition of store.list<DefinitionSpec>(DEFINITION))
    empty(DEFINITION, definition, typesDefinedBy(definition));

  const uids = new Set(types.flatMap((type) => store.list(type).map(({ metadata }) => metadata.uid)));
  for (const type of types) {
    for (const object of store.list(type)) {
      const { ownerReferences: owners = [] } = object.metadata;
      if (owners.length > 0 && !owners.some(({ uid }) => uids.has(uid))) store.delete(type, object);
    }
  }
}
