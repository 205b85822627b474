/** The requests to DigitalOcean that one new cluster takes. See docs/operations/change-speed.md. */
import { aDoksCluster } from "../../support/specs.ts";
import { startServed } from "./served.ts";
import { verdict } from "./verdict.ts";

export async function measureCreate() {
  for (const way of ["slipway apply", "the API"]) {
    const { api, apply, digitalOcean, stop } = await startServed();
    for (const name of ["first", "next"]) {
      const document = aDoksCluster({}, { name });
      await (way === "the API" ? api.apply(document) : apply([document]));
      const requests = digitalOcean.requests.splice(0);
      // The read that closes the operation is no poll.
      const polls = requests.filter(({ path }) => /clusters\/[\w-]+$/.test(path)).length - 1;
      verdict(`The ${name} cluster by ${way}, requests besides ${polls} polls`, requests.length - polls, 8);
    }
    if ((await api.list()).some(({ status }) => status.phase !== "Ready")) throw new Error("A cluster is not Ready.");
    await stop();
  }
}
