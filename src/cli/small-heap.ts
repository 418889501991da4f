import { setFlagsFromString } from "node:v8";

/** Left to itself, V8 lets the garbage of a long export more than double the process's memory. */
export function keepHeapSmall(): void {
  setFlagsFromString("--optimize-for-size");
  setFlagsFromString("--semi-space-growth-factor=1");
}
