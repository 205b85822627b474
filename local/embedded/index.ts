import type { ServeOptions, Service } from "./serve.ts";

export { defaultHome, tokenFor } from "./home.ts";
export type { ServeOptions, Service };

/** Loaded on demand: most commands only attach to a service. */
export async function serve(options: ServeOptions): Promise<Service> {
  return (await import("./serve.ts")).serve(options);
}
