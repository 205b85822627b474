import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { Input } from "../model.ts";
import { issueKubeconfig, revoke } from "./keys.ts";
import { awaitAnswer, awaitReady, create, mark, remove, unmark, update } from "./objects.ts";
import type { Session } from "./session.ts";

export function perform(session: Session, input: Input): Promise<ActResult> {
  switch (input.do) {
    case "create":
      return create(session);
    case "await":
      return awaitReady(session);
    case "await-answer":
      return awaitAnswer(session);
    case "update":
      return update(session, input);
    case "mark":
      return mark(session, input);
    case "unmark":
      return unmark(session);
    case "delete":
      return remove(session, input);
    case "issue-kubeconfig":
      return issueKubeconfig(session, input);
    case "drop-kubeconfig":
      return session.context.dropKubeconfig().then(() => DONE);
    case "revoke":
      return revoke(session, input);
  }
}
