import * as z from "zod";
import { closed } from "../../values/check.ts";
import { matching } from "../fields.ts";
import { entries, where } from "./fields.ts";

const demandSchema = closed({
  where,
  from: z
    .enum(["disruptive", "destructive"])
    .default("destructive")
    .describe("The lowest risk at which an action needs this approval."),
  secondPerson: z.boolean().default(false).describe("Whether the approver has to be someone other than the submitter."),
});
export type ApprovalDemand = z.infer<typeof demandSchema>;

const roleArnSchema = matching(
  /^arn:aws[\w-]*:iam::\d{12}:role\/([!-~]+\/)?[\w+=,.@-]{1,64}$/,
  "is not the ARN of an IAM role",
  "Write it like arn:aws:iam::111122223333:role/Deploy.",
);

export const approvalShape = {
  approvals: entries(demandSchema, "Which changes need more approval than a destructive one has anyway."),
  personalRoles: entries(roleArnSchema, "Roles whose trust policy holds the session's name to the IAM user's."),
  pipelineRoles: entries(
    roleArnSchema,
    "Roles that no person can assume. Any one person may approve what they submit.",
  ),
};

/** The settings have no labels to go by, so only a demand on everything binds them. */
export function demandsOnSettings({ approvals = [] }: { approvals?: ApprovalDemand[] | undefined }): ApprovalDemand[] {
  return approvals.filter((demand) => demand.where === undefined);
}
