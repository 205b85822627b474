import { QUERIES, type QueryName } from "../../../schemas/api/queries.ts";
import { answerQuery } from "../../engine/requests/query.ts";
import { jsonBody, kindNamed, type Route } from "../route.ts";

export const queryRoutes: Route[] = [
  queryRoute("versions", "List the versions that a provider offers, newest first."),
  queryRoute("import", "Describe what exists at a provider, as resources that can be adopted."),
  queryRoute("join", "Get the script that joins a machine to a cluster's pool. It is a secret."),
];

// The query comes before the kind, so that an IAM policy can allow one query and not another.
function queryRoute<Name extends QueryName>(name: Name, summary: string): Route {
  const { input, output } = QUERIES[name];
  return {
    method: "post",
    path: `/v1/queries/${name}/{kind}`,
    summary,
    body: input,
    status: 200,
    reply: output,
    async handle(call) {
      const kind = kindNamed(call.http.req.param("kind") ?? "");
      return answerQuery(call.ports, call.providers, {
        kind,
        name,
        caller: call.caller,
        input: await jsonBody(call, input),
      });
    },
  };
}
