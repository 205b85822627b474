import type { ActContext, Actor, ActResult } from "../../../engine/provider.ts";
import type { DigitalOcean } from "../../../vendors/digitalocean/client.ts";
import type { ClusterTarget, Input, Memo } from "../model.ts";
import { awaitAnswer, awaitDeletion, awaitRest, create, remove, storeKubeconfig, upgrade } from "./cluster.ts";
import { addPool, awaitPool, removePool, updatePool } from "./pools.ts";
import { Session } from "./session.ts";
import { configure, mark, setRegistry, unmark } from "./settings.ts";

export function actorFor(
  connect: () => Promise<DigitalOcean>,
  target: ClusterTarget,
  context: ActContext<Memo>,
): Actor<Input> {
  const shared = { ...target };
  return { act: async (input, attempt) => perform(new Session(await connect(), context, shared, attempt), input) };
}

function perform(session: Session, input: Input): Promise<ActResult> {
  switch (input.do) {
    case "create":
      return create(session, input);
    case "await":
      return awaitRest(session);
    case "await-answer":
      return awaitAnswer(session);
    case "mark":
      return mark(session, input);
    case "unmark":
      return unmark(session);
    case "configure":
      return configure(session, input);
    case "registry":
      return setRegistry(session, input);
    case "upgrade":
      return upgrade(session, input);
    case "add-pool":
      return addPool(session, input);
    case "update-pool":
      return updatePool(session, input);
    case "await-pool":
      return awaitPool(session, input);
    case "remove-pool":
      return removePool(session, input);
    case "kubeconfig":
      return storeKubeconfig(session);
    case "delete":
      return remove(session, input);
    case "await-deletion":
      return awaitDeletion(session, input);
  }
}
