import * as z from "zod";
import { closed } from "../../values/check.ts";
import { nameSchema } from "../fields.ts";
import { entries, where } from "./fields.ts";

const grantSchema = closed({ may: z.array(z.string()).min(1).describe("What the team may do."), where });

export const teamsSchema = entries(
  closed({
    name: nameSchema.describe("The team's name."),
    roles: z.array(z.string()).min(1).describe("The ARNs of its IAM roles."),
    grants: z.array(grantSchema).describe("What it may do, and to which resources."),
  }),
  "Who may touch what.",
);
