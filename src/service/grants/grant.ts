import * as z from "zod/mini";
import type { Repository } from "../../base/config/project-rules.ts";
import type { Collection, Store } from "../../store/collection.ts";
import { capabilityTerms, patternTerms } from "./terms.ts";

const standing = {
  id: z.string(),
  machine: z.string(),
  project: z.string(),
  /** Those of its repository. A grant that has none takes them from the first request that comes from its project. */
  marks: z.optional(z.array(z.string())),
  /** The ids of equal grants that were merged into it, which their cards still name. */
  merged: z.optional(z.array(z.string())),
  /** Present where it holds for one agent session only. */
  session: z.optional(z.string()),
  by: z.string(),
  createdAt: z.number(),
  uses: z.number(),
};

/** A standing approval, in one project on one machine. */
export const grant = z.union([z.extend(capabilityTerms, standing), z.extend(patternTerms, standing)]);

export type Grant = z.output<typeof grant>;
export type GrantScope = Pick<Grant, "machine" | "project" | "session"> & { repository?: Repository };

/** Keyed by the grant's id. */
export function openGrantRecords(store: Store): Promise<Collection<Grant>> {
  return store.collection("grants", grant);
}
