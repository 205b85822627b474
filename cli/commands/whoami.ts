import { PERMISSIONS } from "../../schemas/api/route.ts";
import type { Identity } from "../../schemas/api/teams.ts";
import type { CommandSpec } from "../command.ts";
import { OUTPUT } from "../options.ts";
import { headings, table } from "../render/table.ts";
import { printable } from "../render/text.ts";
import { connect } from "../service/connect.ts";

const POLICIES = [...PERMISSIONS, "team member"] as const;

export const whoamiCommand: CommandSpec = {
  usage: "whoami",
  description: "say who you are to the service, and what you may do",
  options: [OUTPUT],
  examples: [["See your policies and your teams' grants", "slipway whoami"]],
  async run(context) {
    const { api, service, terminal } = await connect(context);
    const [{ caller, teams }, answers] = await Promise.all([
      api.call("getIdentity"),
      Promise.all(POLICIES.map((policy) => api.hasPolicy(policy))),
    ]);
    const policies = POLICIES.filter((_policy, index) => answers[index]);
    terminal.result({ caller, policies, teams }, () => {
      const rights =
        service.mode === "aws"
          ? [`Policies: ${policies.join(", ") || "none"}`, ...describeTeams(teams, policies.includes("team member"))]
          : ["You are this service's one user, and may do everything."];
      return [printable(caller), ...rights].join("\n");
    });
  },
};

function describeTeams(teams: Identity["teams"], hasPolicy: boolean): string[] {
  if (teams.length === 0) return hasPolicy ? ["Your role is in no team. An administrator can add it to one."] : [];
  const grants = teams.flatMap(({ name, grants }) =>
    grants.map(({ may, where = "every resource", namespaces }) =>
      [name, may.join(", ") + (namespaces ? ` in ${namespaces.join(", ")}` : ""), where].map((cell) => printable(cell)),
    ),
  );
  const usable = (field: "credentials" | "secrets"): string =>
    printable([...new Set(teams.flatMap((team) => team[field] ?? []))].join(", ")) || "none";
  return [
    "",
    table([headings("Team", "May", "Where"), ...grants]),
    "",
    `Credentials: ${usable("credentials")}`,
    `Secrets: ${usable("secrets")}`,
    ...(hasPolicy ? [] : ["These count only once your role has the team member managed policy."]),
  ];
}
