import { type Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";

const LARGEST_OUTPUT = 8 * 1024 * 1024;
/** What `section("stream")` prints. */
const STREAM_MARKER = Buffer.from("\n@@slipway stream\n");

export interface Output {
  code: number;
  stdout: string;
  stderr: string;
}

/** Reads a command's output as text. With a `sink`, all that follows the stream marker goes there instead. */
export async function readOutput(source: Readable, sink?: Writable): Promise<string> {
  const kept: Buffer[] = [];
  let size = 0;
  let tail = Buffer.alloc(0);
  let isStreaming = false;
  const reader = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (isStreaming) return void sink?.write(chunk, done);
      // The marker may arrive in pieces.
      const window = Buffer.concat([tail, chunk]);
      const found = sink ? window.indexOf(STREAM_MARKER) : -1;
      const textBytes = found < 0 ? chunk.length : found + STREAM_MARKER.length - tail.length;
      if (size < LARGEST_OUTPUT) kept.push(chunk.subarray(0, textBytes));
      size += textBytes;
      tail = window.subarray(-STREAM_MARKER.length);
      isStreaming = found >= 0;
      if (textBytes < chunk.length) sink?.write(chunk.subarray(textBytes), done);
      else done();
    },
  });
  const fail = (error: Error): void => void reader.destroy(error);
  sink?.on("error", fail);
  await finished(source.pipe(reader));
  sink?.off("error", fail);
  return Buffer.concat(kept).toString();
}
