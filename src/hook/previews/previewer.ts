import type { Mask } from "../../policy/secrets/mask.ts";
import type { Finding } from "../../policy/verdict.ts";

export interface Previewed extends Finding {
  /** All the findings of the same command. */
  findings: Finding[];
  /** Says that the time is up. */
  signal: AbortSignal;
  /** For text that is cut short, after which a secret in it could not be told. */
  mask: Mask;
}

export type Previewer = (finding: Previewed) => Promise<string[]>;
