import { revealChartValues, withValuesAsText } from "../chart-values.ts";
import type { Settings } from "../host/facts.ts";
import type { Setup } from "../host/host.ts";
import { revealConfig, revealVariables, secretsDigest } from "../secrets.ts";
import type { Session } from "./session.ts";

export async function configText({ context }: Session, config: unknown): Promise<string> {
  return config === undefined ? "" : JSON.stringify(await revealConfig(context, config), null, 2);
}

export async function installedText({ context, spec }: Session, settings: Settings): Promise<string> {
  const config = withValuesAsText(settings.config, await revealChartValues(context, settings.config));
  return JSON.stringify({ ...settings, config, secrets: await secretsDigest(context, settings, spec) });
}

export async function setupOf(session: Session, settings: Settings): Promise<Setup> {
  return {
    args: settings.args,
    config: await configText(session, settings.config),
    variables: await revealVariables(session.context, settings.environment),
    installed: await installedText(session, settings),
  };
}
