import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** A simulator's state, and the file that it is kept in, if there is one. */
export class StateStore<State extends { format: number }> {
  readonly state: State;
  private savedText: string | undefined;

  constructor(
    vendor: string,
    private readonly file: string | undefined,
    empty: State,
  ) {
    this.state = file && existsSync(file) ? readState<State>(vendor, file, empty.format) : empty;
  }

  saveIfChanged(): void {
    if (!this.file) return;
    const text = JSON.stringify(this.state);
    if (text === this.savedText) return;
    mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
    // A rename is atomic, so a crash leaves the old state or the new one.
    const draft = `${this.file}.tmp`;
    writeFileSync(draft, text, { mode: 0o600 });
    renameSync(draft, this.file);
    this.savedText = text;
  }
}

function readState<State extends { format: number }>(vendor: string, file: string, format: number): State {
  try {
    const state = JSON.parse(readFileSync(file, "utf8")) as State;
    if (state.format !== format) throw new Error(`Expected format ${format}, found ${state.format}.`);
    return state;
  } catch (cause) {
    throw new Error(`The simulated ${vendor} state in ${file} is unreadable. Delete it to start afresh.`, { cause });
  }
}
