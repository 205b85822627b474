import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The route is the URL's fragment: `#/?q=web` is the fleet, `#/doks/staging` a resource, and `#/rollouts`. */
export interface Route {
  ref: string | undefined;
  isRollouts: boolean;
  params: URLSearchParams;
  /** Leads back to the fleet, with the filters that it last had. */
  fleetLink: string;
}

export const ROLLOUTS_LINK = "#/rollouts";

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  const [path = "", query] = hash.split("?");
  const ref = /^#\/([\w-]+\/[\w-]+)$/.exec(path)?.[1];
  const fleetLink = useRef(linkTo());
  const isRollouts = path === ROLLOUTS_LINK;
  if (ref === undefined && !isRollouts && hash !== "") fleetLink.current = hash;
  return { ref, isRollouts, params: new URLSearchParams(query), fleetLink: fleetLink.current };
}

/** Links to a resource, or to the fleet if there is no `ref`. */
export function linkTo(ref = "", params: Record<string, string | undefined> = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#/${ref}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

/** Navigates without adding to the browser's history, which would otherwise get an entry for each key of a search. */
export function replaceLink(link: string): void {
  history.replaceState(null, "", link);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
