import { useLayoutEffect, useState } from "preact/hooks";

interface Place {
  /** The fleet's address, with its filters. */
  link: string;
  /** The row that was opened. */
  ref: string;
  scrollY: number;
  isWhole: boolean;
}

let left: Place | undefined;

export function rememberPlace(ref: string, isWhole: boolean): void {
  left = { link: location.hash, ref, scrollY, isWhole };
}

/** Goes back to the row that the list was left by. Returns whether the whole list was open then. */
export function usePlace(): boolean {
  const [place] = useState(left?.link === location.hash ? left : undefined);
  useLayoutEffect(() => {
    left = undefined;
    if (place === undefined) return;
    scrollTo(0, place.scrollY);
    document.getElementById(place.ref)?.focus({ preventScroll: true });
  }, [place]);
  return place?.isWhole === true;
}
