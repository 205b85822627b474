import { revealChartValues, withValuesAsText } from "../chart-values.ts";
import type { HostSettings } from "../host/facts.ts";
import type { Setup } from "../host/host.ts";
import { revealConfig, revealVariables, secretsDigest } from "../secrets.ts";
import type { HostSession } from "./session.ts";

export async function configText({ context }: HostSession, config: unknown): Promise<string> {
  return config === undefined ? "" : JSON.stringify(await revealConfig(context, config), null, 2);
}

export async function installedText({ context, spec }: HostSession, settings: HostSettings): Promise<string> {
  const config = withValuesAsText(settings.config, await revealChartValues(context, settings.config));
  return JSON.stringify({ ...settings, config, secrets: await secretsDigest(context, settings, spec) });
}

export async function setupOf(session: HostSession, settings: HostSettings): Promise<Setup> {
  return {
    args: settings.args,
    config: await configText(session, settings.config),
    variables: await revealVariables(session.context, settings.environment),
    installed: await installedText(session, settings),
  };
}
