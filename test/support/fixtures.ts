import { onTestFinished } from "vitest";
import { createSandbox } from "./sandbox.ts";

/** A sandbox that is disposed of when the current test ends. */
export function sandbox() {
  const box = createSandbox();
  onTestFinished(() => box.dispose());
  return box;
}
