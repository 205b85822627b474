import type { Operation, ResourceView } from "../../schemas/api/bodies.ts";

/** What a control acts on. */
export interface Subject {
  /** `doks/staging` */
  address: string;
  resource: ResourceView;
  /** Shows what a request has led to. */
  follow(started: Operation | undefined): void;
}
