import { readFileSync } from "node:fs";

export function percentile(samples: number[], share: number) {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))];
}

export const median = (samples: number[]) => percentile(samples, 0.5);

/** Prints a figure beside its target. A miss is reported, and fails nothing. */
export function show(label: string, figure: string, target?: string, met?: boolean) {
  console.log(`  ${label.padEnd(52)} ${figure}${target ? `  (target ${target}: ${met ? "met" : "MISSED"})` : ""}`);
}

/** The processor time that a process has used so far. */
export function processorMs(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
  return fields.slice(13, 15).reduce((sum, ticks) => sum + Number(ticks) * 10, 0);
}

/** The same for the children that it has waited for, and for it and them together. */
export function treeProcessorMs(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
  const children = fields.slice(15, 17).reduce((sum, ticks) => sum + Number(ticks) * 10, 0);
  return { children, all: children + processorMs(pid) };
}

export function memoryMb(pid: number) {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
