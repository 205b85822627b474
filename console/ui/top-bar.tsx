import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ServiceInfo } from "../../schemas/api/bodies.ts";
import { linkTo, ROLLOUTS_LINK } from "../route.ts";
import type { ConnectedService } from "../service/calls.ts";
import { Icon } from "./icon.tsx";

const MODES: Record<ServiceInfo["mode"], string> = {
  aws: "AWS",
  embedded: "Embedded",
  sandbox: "Sandbox: providers are simulated",
};

export function TopBar({ session }: { session: ConnectedService | undefined }): VNode {
  return (
    <header class="top-bar">
      <a class="brand" href={linkTo()}>
        <img src="/icon.svg" alt="" width={24} height={24} />
        Slipway
      </a>
      {session && <a href={ROLLOUTS_LINK}>Rollouts</a>}
      {session && (
        <p class="service">
          <span class={`badge ${session.service.mode === "sandbox" ? "warning" : "quiet"}`}>
            {MODES[session.service.mode]}
          </span>
          <span class="place" title={`Service ${session.service.id}`}>
            {session.place}
          </span>
        </p>
      )}
      <ThemeSwitch />
    </header>
  );
}

/** The page follows the system's theme until this is used. */
function ThemeSwitch(): VNode {
  const [chosen, setChosen] = useState(localStorage.getItem("theme"));
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen ?? "";
  }, [chosen]);

  const flip = (): void => {
    const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const theme = isDark ? "light" : "dark";
    localStorage.setItem("theme", theme);
    setChosen(theme);
  };
  return (
    <button type="button" class="button plain" title="Switch between light and dark" onClick={flip}>
      <Icon name="theme" />
    </button>
  );
}
