import type { VNode } from "preact";
import { FleetView } from "./fleet/view.tsx";
import { ResourceView } from "./resource/view.tsx";
import { RolloutsView } from "./rollouts/view.tsx";
import { useRoute } from "./route.ts";
import { type ConnectedService, loadFleet, loadSession } from "./service/calls.ts";
import { usePolled } from "./service/use-polled.ts";
import { PauseNotice } from "./ui/notice.tsx";
import { LoadingOrError } from "./ui/states.tsx";
import { TopBar } from "./ui/top-bar.tsx";

const SESSION_POLL_SECONDS = 15;

export function App(): VNode {
  const { value: session, failure, refresh } = usePolled(loadSession, () => SESSION_POLL_SECONDS);
  return (
    <>
      <TopBar session={session} />
      <main>
        {session?.service.paused && (
          <PauseNotice pause={session.service.paused}>
            To lift it now, run <code>{session.program} resume --all</code>.
          </PauseNotice>
        )}
        {session ? <Routed session={session} /> : <LoadingOrError failure={failure} retry={refresh} />}
      </main>
    </>
  );
}

function Routed({ session }: { session: ConnectedService }): VNode {
  const { ref, isRollouts, params, fleetLink } = useRoute();
  // The list is kept here so that it shows at once when the user comes back from a resource.
  // The service reads every record for it, so a large fleet is polled less often.
  const fleet = usePolled(ref || isRollouts ? undefined : loadFleet, ({ length }) => Math.max(3, length / 40));
  if (isRollouts) return <RolloutsView fleetLink={fleetLink} />;
  return ref ? (
    <ResourceView
      kinds={session.kinds}
      key={ref}
      resourceRef={ref}
      fleetLink={fleetLink}
      operationId={params.get("operation") ?? undefined}
    />
  ) : (
    <FleetView fleet={fleet} params={params} session={session} />
  );
}
