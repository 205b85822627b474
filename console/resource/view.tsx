import type { VNode } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import type { Operation } from "../../schemas/api/bodies.ts";
import type { ConsoleSession } from "../../schemas/api/console.ts";
import { linkTo, replaceLink } from "../route.ts";
import { type Detail, loadDetail } from "../service/calls.ts";
import { usePolled } from "../service/use-polled.ts";
import { useKey } from "../ui/hooks.tsx";
import { Icon } from "../ui/icon.tsx";
import { PageTitle } from "../ui/layout.tsx";
import { Empty, LoadingOrError, StaleNotice } from "../ui/states.tsx";
import { STATE_TONES } from "../vocabulary.ts";
import { Conditions } from "./conditions.tsx";
import type { ControlTarget } from "./controls.tsx";
import { Details, Inventory, KeyFigures, Outputs } from "./details.tsx";
import { Header } from "./header.tsx";
import { History } from "./history.tsx";
import { OperationCards } from "./operation.tsx";

interface ResourceProps {
  /** `doks/staging` */
  resourceRef: string;
  operationId: string | undefined;
  fleetLink: string;
  kinds: ConsoleSession["kinds"];
}

export function ResourceView({ resourceRef, operationId, fleetLink, kinds }: ResourceProps): VNode {
  const [historyPages, setHistoryPages] = useState(1);
  const load = useCallback(
    () => loadDetail(resourceRef, operationId, historyPages),
    [resourceRef, operationId, historyPages],
  );
  const detail = usePolled(load, (value) => (isInProgress(value) ? 1 : 4));
  useKey("Escape", () => location.assign(fleetLink));

  const { resource, operation, history } = detail.value ?? {};
  const isOutdated = operation?.preview === true && !isPreviewCurrent(operation, resource);
  useEffect(() => {
    if (isOutdated) replaceLink(linkTo(resourceRef));
  }, [isOutdated, resourceRef]);
  const showResult: ControlTarget["showResult"] = (started) => {
    replaceLink(linkTo(resourceRef, { operation: started?.preview ? started.id : undefined }));
    detail.refresh();
  };
  return (
    <>
      <StaleNotice polled={detail} />
      <a class="back" href={fleetLink} aria-keyshortcuts="Escape">
        <Icon name="back" />
        Fleet
      </a>
      {!history && <LoadingOrError failure={detail.failure} retry={detail.refresh} />}
      {history && !resource && <NotFound resourceRef={resourceRef} hasHistory={history.items.length > 0} />}
      {resource && (
        <Header
          kindTitle={kinds[resource.kind]?.title}
          target={{ resourceRef, resource, showResult }}
          operation={operation}
          isStale={detail.failure !== undefined}
        />
      )}
      {resource && <KeyFigures resource={resource} />}
      {history && (
        <div class="columns">
          <div class="column">
            {resource && <Conditions resource={resource} />}
            {operation && (
              <OperationCards
                key={operation.id}
                resourceRef={resourceRef}
                operation={operation}
                isSelected={operation.id === operationId}
              />
            )}
            {resource && <Inventory resource={resource} />}
            {history.items.length > 0 && (
              <History
                resourceRef={resourceRef}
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

/** The console previews only to show drift, so a preview is outdated once the drift or its revision is gone. */
function isPreviewCurrent(preview: Operation, resource: Detail["resource"]): boolean {
  return resource?.status.phase === "Drifted" && resource.metadata.generation === preview.resource.generation;
}

function isInProgress({ resource, operation }: Detail): boolean {
  if (operation && STATE_TONES[operation.state] === "busy") return true;
  return resource?.status.isBusy === true && resource.status.paused === undefined;
}

function NotFound({ resourceRef, hasHistory }: { resourceRef: string; hasHistory: boolean }): VNode {
  return (
    <>
      <PageTitle>{resourceRef}</PageTitle>
      <div class="card">
        <Empty icon="quiet" title={hasHistory ? "Slipway no longer manages it" : "There is no such resource"}>
          <p class="muted">{hasHistory ? "Its history is below." : "Check the name, or search the fleet for it."}</p>
        </Empty>
      </div>
    </>
  );
}
