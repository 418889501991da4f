import type { Span } from "../shell/steps.ts";
import { findSuspects } from "./secret-shapes.ts";

/** Every secret in a text that its name or shape gives away. */
export function findSecrets(text: string): Span[] {
  return findSuspects(text);
}
