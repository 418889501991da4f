import type { Finding } from "../../policy/verdict.ts";

export interface Previewed extends Finding {
  cwd: string;
  /** All the findings of the same command. */
  findings: Finding[];
  /** Says that the time is up. */
  signal: AbortSignal;
}

export type Previewer = (finding: Previewed) => Promise<string[]>;
