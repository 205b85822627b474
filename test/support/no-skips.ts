import type { Reporter, TestModule } from "vitest/node";

/** Fails a run in which a test was skipped. CI has every program and file that a test can need. */
export default class NoSkips implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const skipped = modules.flatMap((module) => [...module.children.allTests("skipped")]);
    for (const test of skipped) console.error(`Skipped, under NO_SKIPS: ${test.module.moduleId} > ${test.fullName}`);
    if (skipped.length > 0) process.exitCode = 1;
  }
}
