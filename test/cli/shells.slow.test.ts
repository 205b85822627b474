import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { describe, it } from "vitest";
import { CLI } from "../support/cli.ts";
import { findProgram } from "../support/programs.ts";
import { folderWith } from "./fixtures.ts";

const COMPLETIONS = {
  "slipway kube": "slipway kubeconfig",
  "slipway rollout w": "slipway rollout watch",
  "slipway get --wa": "slipway get --watch",
  "slipway get -o y": "slipway get -o yaml",
  "slipway get --output=j": "slipway get --output=json",
  "slipway apply --yes -f clu": "slipway apply --yes -f cluster.yaml",
};

/** bash and zsh complete only on a terminal, which zsh can make. `slipway` in there prints the line once Tab has acted. */
const typedInto = (shell: string, setup: string) => `
  zmodload zsh/zpty
  zpty shell ${shell}
  zpty -w shell '${setup}'
  for line in \${(f)LINES_TO_TYPE}; do
    zpty -w shell $line$'\\t\\C-a''echo "[" '$'\\C-e'' "]"'
    zpty -r shell seen $'*\\\\[ slipway * \\\\]*'
    print -r -- \${\${seen##*\\[ }%% \\]*}
  done
  zpty -d shell`;

/** Each prints what the lines in $LINES_TO_TYPE become. */
const SHELLS: Record<string, [needs: string[], ...args: string[]]> = {
  bash: [["zsh", "bash"], "-fc", typedInto("bash --norc", "source <(slipway completion bash)")],
  zsh: [
    ["zsh"],
    "-fc",
    typedInto("zsh -f", "bindkey -e; autoload compinit; compinit -uD; source <(slipway completion zsh)"),
  ],
  fish: [
    ["fish"],
    "-c",
    `slipway completion fish | source
    for line in (string split \\n $LINES_TO_TYPE)
      echo (string replace -r ' \\S*$' '' $line) (complete -C $line | string split -f1 \\t)
    end`,
  ],
  powershell: [
    [process.env.PWSH ?? "pwsh"],
    "-NoProfile",
    "-Command",
    `slipway completion powershell | Out-String | Invoke-Expression
    foreach ($line in $env:LINES_TO_TYPE -split "\\n") {
      $found = TabExpansion2 $line $line.Length
      $line.Substring(0, $found.ReplacementIndex) + ($found.CompletionMatches.CompletionText -replace '^\\./')
    }`,
  ],
};

describe.concurrent("completion", () => {
  it.for(Object.entries(SHELLS))("works in %s", { timeout: 120_000 }, async ([, [needs, ...args]], test) => {
    const programs = needs.map(findProgram);
    test.skip(programs.includes(undefined), `needs ${needs.join(" and ")}`);
    const cwd = folderWith(test, { "cluster.yaml": "" });
    symlinkSync(CLI, join(cwd, "slipway"));
    const env = {
      HOME: cwd,
      PATH: cwd + delimiter + process.env.PATH,
      LINES_TO_TYPE: Object.keys(COMPLETIONS).join("\n"),
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
    };
    const { stdout } = await promisify(execFile)(programs[0]!, args, { cwd, env, signal: test.signal });
    test.expect(stdout.trim().split("\n")).toEqual(Object.values(COMPLETIONS));
  });
});
