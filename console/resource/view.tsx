import type { VNode } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import type { Operation } from "../../schemas/api/bodies.ts";
import type { ConsoleSession } from "../../schemas/api/console.ts";
import { linkTo, replaceLink } from "../route.ts";
import { type Detail, loadDetail } from "../service/calls.ts";
import { usePolled } from "../service/use-polled.ts";
import { Icon } from "../ui/icon.tsx";
import { PageTitle } from "../ui/layout.tsx";
import { Empty, StaleNotice, Unavailable } from "../ui/states.tsx";
import { useKey } from "../ui/use-key.ts";
import { STATE_TONES } from "../vocabulary.ts";
import { Details, Figures, Outputs } from "./facts.tsx";
import { Header } from "./header.tsx";
import { History } from "./history.tsx";
import { Machines } from "./machines.tsx";
import { OperationCards } from "./operation.tsx";
import type { Subject } from "./subject.ts";

interface ResourceProps {
  /** `doks/staging` */
  address: string;
  operationId: string | undefined;
  fleetLink: string;
  kinds: ConsoleSession["kinds"];
}

export function ResourceView({ address, operationId, fleetLink, kinds }: ResourceProps): VNode {
  const [historyPages, setHistoryPages] = useState(1);
  const load = useCallback(() => loadDetail(address, operationId, historyPages), [address, operationId, historyPages]);
  const detail = usePolled(load, (value) => (isMoving(value) ? 1 : 4));
  useKey("Escape", () => location.assign(fleetLink));

  const { resource, operation, history } = detail.value ?? {};
  const isOutdated = operation?.preview === true && !isStillTrue(operation, resource);
  useEffect(() => {
    if (isOutdated) replaceLink(linkTo(address));
  }, [isOutdated, address]);
  const follow: Subject["follow"] = (started) => {
    replaceLink(linkTo(address, { operation: started?.preview ? started.id : undefined }));
    detail.refresh();
  };
  return (
    <>
      <StaleNotice polled={detail} />
      <a class="back" href={fleetLink} aria-keyshortcuts="Escape">
        <Icon name="back" />
        Fleet
      </a>
      {!history && <Unavailable failure={detail.failure} retry={detail.refresh} />}
      {history && !resource && <Gone address={address} hasHistory={history.items.length > 0} />}
      {resource && (
        <Header
          kindTitle={kinds[resource.kind]?.title}
          subject={{ address, resource, follow }}
          operation={operation}
          isStale={detail.failure !== undefined}
        />
      )}
      {resource && <Figures resource={resource} />}
      {history && (
        <div class="columns">
          <div class="column">
            {operation && (
              <OperationCards
                key={operation.id}
                address={address}
                operation={operation}
                isPicked={operation.id === operationId}
              />
            )}
            {resource && <Machines resource={resource} />}
            {history.items.length > 0 && (
              <History
                address={address}
                history={history}
                shownId={operation?.id}
                onOlder={() => setHistoryPages(historyPages + 1)}
              />
            )}
          </div>
          {resource && (
            <div class="column side">
              <Details resource={resource} />
              <Outputs resource={resource} />
            </div>
          )}
        </div>
      )}
    </>
  );
}

/** A preview is asked for to see how a revision has drifted. */
function isStillTrue(preview: Operation, resource: Detail["resource"]): boolean {
  return resource?.status.phase === "Drifted" && resource.metadata.generation === preview.resource.generation;
}

function isMoving({ resource, operation }: Detail): boolean {
  if (operation && STATE_TONES[operation.state] === "busy") return true;
  return resource?.status.isBusy === true && resource.status.paused === undefined;
}

function Gone({ address, hasHistory }: { address: string; hasHistory: boolean }): VNode {
  return (
    <>
      <PageTitle>{address}</PageTitle>
      <div class="card">
        <Empty icon="quiet" title={hasHistory ? "Slipway no longer manages it" : "There is no such resource"}>
          <p class="muted">{hasHistory ? "Its history is below." : "Check the name, or search the fleet for it."}</p>
        </Empty>
      </div>
    </>
  );
}
