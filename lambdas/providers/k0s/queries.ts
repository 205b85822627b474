import { startingWith } from "../../../schemas/values/version.ts";
import type { Queries } from "../../engine/provider.ts";
import { refuseFields } from "../../engine/toolkit/queries.ts";
import { type ReleaseSettings, resolveChannel } from "./releases.ts";

const REMEDY = "Try again later, or check the service's K0S_CHANNELS_URL.";

export function k0sQueries(releases: Pick<ReleaseSettings, "channelsUrl">): Queries {
  return {
    /** Each channel names one release, and `latest` may name a pre-release. */
    async versions({ prefix = "", ...others }) {
      refuseFields(others, "k0s");
      const named = await Promise.all(["stable", "latest"].map((channel) => resolveChannel(releases, channel, REMEDY)));
      const versions = startingWith(prefix.replace(/^v?/, "v"), named);
      return { versions, latest: versions.find((version) => !version.includes("-")) };
    },
  };
}
