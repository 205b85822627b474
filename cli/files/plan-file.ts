import { readFile, writeFile } from "node:fs/promises";
import { unwritable, whyUnreadable } from "../../client/files/errors.ts";
import { PLAN_FILE, type PlanFile, planFileHeaderSchema, planFileSchema } from "../../schemas/api/plan-file.ts";
import { parseJson } from "../../schemas/values/json.ts";
import { CliError } from "../errors.ts";

export async function writePlanFile(path: string, content: PlanFile): Promise<void> {
  await writeFile(path, `${JSON.stringify(content, null, 2)}\n`).catch((error: unknown) => {
    throw unwritable("PlanNotSaved", path, error, "Give --out a file in a folder that you may write to.");
  });
}

export async function readPlanFile(path: string): Promise<PlanFile> {
  const unusable = (why: string, remedy = "Make one with: slipway plan -f FILES --out FILE"): CliError =>
    new CliError("InvalidPlanFile", `The plan file ${path} ${why}.`, remedy);
  const text = await readFile(path, "utf8").catch((error: unknown) => {
    throw unusable(whyUnreadable(error), "Check the path.");
  });

  const content = parseJson(text);
  const header = planFileHeaderSchema.safeParse(content);
  if (!header.success) throw unusable("is not one of Slipway's");
  if (header.data.format > PLAN_FILE.format) {
    throw unusable(`has format ${header.data.format}, which is newer than this CLI`, "Use the CLI that made it.");
  }
  const file = planFileSchema.safeParse(content);
  if (!file.success) throw unusable("is damaged");
  return file.data;
}
