import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { findReason } from "../../client/reason.ts";

const env = { PATH: process.env.PATH };
const FILES = { file: [tmpdir()] };
const SHA = "a".repeat(40);

function checkout() {
  const root = mkdtempSync(join(tmpdir(), "slipway-reason-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], {
      cwd: root,
      env,
      stdio: "pipe",
    });
  const write = (name: string, text = "") => {
    writeFileSync(join(root, name), text);
    return join(root, name);
  };
  mkdirSync(join(root, "clusters"));
  const file = write("clusters/a [1].yaml");
  write("base.yaml");
  git("init");
  git("add", ".");
  git("commit", "-m", "Add a pool\n\nBecause.");
  return { folder: join(root, "clusters"), file, write, commit: git("rev-parse", "HEAD").toString().trim() };
}

describe("the reason for a change", () => {
  it("is the commit of the checkout that tracks the files, and says whether that is dirty", async () => {
    const { folder, file, write, commit } = checkout();
    write("plan.json");
    const clean = { message: "Add a pool", commit, isDirty: false };
    expect(await findReason({ file: [folder] }, { ...env, GITHUB_SHA: SHA })).toEqual(clean);
    write("clusters/new.yaml");
    expect(await findReason({ file: [file] }, env)).toEqual(clean);
    expect(await findReason({ file: [folder] }, env)).toMatchObject({ isDirty: true });
    expect(await findReason({ file: [process.execPath, file] }, env)).toEqual({ ...clean, isDirty: true });
    write("base.yaml", "changed");
    expect(await findReason({ file: [file], message: "Why\nnot" }, env)).toEqual({
      message: "Why not",
      commit,
      isDirty: true,
    });
  });

  it("has no commit without git, without files, or from a repository that only lies around them", async () => {
    const { file, write } = checkout();
    expect(await findReason({ file: [file] }, { PATH: "/nonexistent" })).toEqual({});
    expect(await findReason({}, env)).toEqual({});
    expect(await findReason({ file: [write("other.yaml")] }, env)).toEqual({});
  });

  it("comes from the variables of GitHub and GitLab otherwise", async () => {
    const event = checkout().write("event.json", JSON.stringify({ head_commit: { message: "Pushed\n\nBody" } }));
    expect(await findReason(FILES, { GITHUB_SHA: SHA, GITHUB_EVENT_PATH: event })).toEqual({
      commit: SHA,
      message: "Pushed",
    });
    expect(await findReason(FILES, { CI_COMMIT_SHA: SHA, CI_COMMIT_TITLE: "Merged" })).toEqual({
      commit: SHA,
      message: "Merged",
    });
    expect(await findReason({}, { CI_COMMIT_SHA: SHA, CI_COMMIT_TITLE: "Fix a typo" })).toEqual({ commit: SHA });
    expect(await findReason({}, { GITHUB_SHA: "main" })).toEqual({});
  });

  it("is cut between characters", async () => {
    expect(await findReason({ message: "🚀".repeat(100) }, env)).toEqual({ message: `${"🚀".repeat(74)}…` });
  });
});
