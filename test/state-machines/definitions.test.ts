import validate from "asl-validator";
import { describe, expect, it } from "vitest";
import type { Retrier } from "../../state-machines/asl.ts";
import { notifyDefinition } from "../../state-machines/notify.ts";
import { reconcileDefinition } from "../../state-machines/reconcile.ts";
import { rolloutDefinition } from "../../state-machines/rollout.ts";
import { sweepDefinition } from "../../state-machines/sweep.ts";

const arn = (name: string) => `arn:aws:lambda:us-east-1:123456789012:function:${name}`;

describe.each([reconcileDefinition, sweepDefinition, rolloutDefinition, notifyDefinition])("%o", (define) => {
  const definition = define({ cloud: arn("cloud"), ssh: arn("ssh") });

  it("is valid", () => {
    expect(validate(structuredClone(definition), { checkArn: true, checkPaths: true }).errorsText()).toBe("");
  });

  it.each(["ResourceNotReady", "ENINotReady", "ResourceConflict", "Service", "SdkClient", "TooManyRequests"])(
    "gives a function minutes to get over Lambda.%sException",
    (fault) => {
      const patience: number[] = [];
      JSON.stringify(definition, (key, value) => {
        if (key !== "Retry") return value;
        const { IntervalSeconds, BackoffRate, MaxAttempts, MaxDelaySeconds } = (value as Retrier[]).find(
          ({ ErrorEquals }) => ErrorEquals.some((name) => [`Lambda.${fault}Exception`, "States.ALL"].includes(name)),
        )!;
        const waits = Array.from({ length: MaxAttempts }, (_, attempt) => IntervalSeconds * BackoffRate ** attempt);
        patience.push(waits.reduce((sum, wait) => sum + Math.min(wait, MaxDelaySeconds), 0));
        return value;
      });
      expect(patience).not.toEqual([]);
      expect(Math.min(...patience)).toBeGreaterThan(600);
    },
  );

  it("uses nothing that the embedded interpreter would ignore or get wrong", () => {
    expect(JSON.stringify(definition)).not.toMatch(/QueryLanguage|"Assign"|\{%|\$\$\.|lambda:invoke/);
  });
});
