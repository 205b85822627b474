import { median, spread } from "../statistics.ts";
import type { Sample, Size } from "./compare.ts";
import { type Tool, WORKS, type Work } from "./tools.ts";

/** The most times the baseline's time that each should take. */
const TARGETS: Record<Work, number> = { install: 1.15, "no change": 3 };
/** On the first controller. */
const MOST_COMMANDS: Record<Work, number> = { install: 8, "no change": 2 };

const verdict = (value: number, target: number) => `${target}: ${value <= target ? "met" : "missed"}`;

export function report(samples: Sample[], { controllers }: Size): void {
  const of = (tool: Tool, work: Work) => samples.filter((sample) => sample.tool === tool && sample.work === work);
  const tools = [...new Set(samples.map(({ tool }) => tool))];

  console.info("Seconds: the median, and the range");
  console.table(
    WORKS.map((work) => {
      const timesOf = (tool: Tool) => of(tool, work).map(({ seconds }) => seconds);
      const over = (tool: Tool) => median(timesOf("slipway")) / median(timesOf(tool));
      return {
        work,
        ...Object.fromEntries(tools.map((tool) => [tool, spread(timesOf(tool), 2)])),
        ...Object.fromEntries(tools.slice(1).map((tool) => [`over ${tool}`, over(tool).toFixed(2)])),
        target: verdict(over("baseline"), TARGETS[work]),
      };
    }),
  );

  const groups = [
    { host: "first controller", from: 0, to: 1 },
    ...(controllers > 1 ? [{ host: "other controller", from: 1, to: controllers }] : []),
    { host: "worker", from: controllers, to: undefined },
  ];
  console.info("Remote commands + polls: the most on any host in any round");
  console.table(
    WORKS.flatMap((work) =>
      groups.map(({ host, from, to }) => {
        const most = (tool: Tool, polls: boolean) =>
          Math.max(
            ...of(tool, work)
              .flatMap(({ commands }) => commands.slice(from, to))
              .map((commands) => commands.filter(({ isPoll }) => isPoll === polls).length),
          );
        const counts = tools
          .filter((tool) => tool !== "baseline")
          .map((tool) => [tool, `${most(tool, false)} + ${most(tool, true)}`]);
        const target = from === 0 ? verdict(most("slipway", false), MOST_COMMANDS[work]) : "";
        return { work, host, ...Object.fromEntries(counts), target };
      }),
    ),
  );
}
