import { parse } from "yaml";
import * as z from "zod";
import type { Api } from "../../client/api.ts";
import type { Ref } from "../../schemas/kinds/registry.ts";
import { CliError } from "../errors.ts";

const issuedSchema = z.object({
  clusters: z.tuple([
    z.object({ cluster: z.object({ server: z.string(), "certificate-authority-data": z.string() }) }),
  ]),
  users: z.tuple([
    z.object({
      user: z.union([
        z.object({ token: z.string() }),
        z.object({ "client-certificate-data": z.string(), "client-key-data": z.string() }),
      ]),
    }),
  ]),
});
type Whole = z.infer<typeof issuedSchema>;

/** The parts of the kubeconfig that the service holds for a cluster. */
export type Issued = Whole["clusters"][0] & Whole["users"][0];

export async function readIssued(api: Api, ref: Ref): Promise<Issued> {
  const text = await api.resources.kubeconfig(ref);
  try {
    const { clusters, users } = issuedSchema.parse(parse(text));
    return { ...clusters[0], ...users[0] };
  } catch {
    // The parser's own message would quote the credential.
    const message = "The service's kubeconfig is not one that this CLI understands.";
    throw new CliError("UnexpectedReply", message, "Use a CLI of the service's version.");
  }
}
