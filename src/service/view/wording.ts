import { cutShort, visibleLine } from "../../base/visible.ts";
import { readable } from "./blocks.ts";

/** Sentences on one line. Their breaks mean nothing, unlike a command's, so they become spaces. */
export function proseLine(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  return startOf(text.replace(/[ \t\r\n]+/g, " ").trim(), maxLength);
}

/** Readable text of bounded length. */
export function startOf(text: string, maxLength: number): string {
  return cutShort(readable(text.slice(0, maxLength + 1)), maxLength);
}

export function projectName(project: string): string {
  return visibleLine(project.split("/").at(-1) || project, 60);
}

/** Such as `shop (main) on laptop`. */
export function describePlace(place: { project: string; branch?: string; machine: string }): string {
  const onBranch = place.branch ? ` (${visibleLine(place.branch, 60)})` : "";
  return `${projectName(place.project)}${onBranch} on ${visibleLine(place.machine, 40)}`;
}

/** A session's task, or until that is known, the start of its id. */
export function describeTask({ task, session }: { task?: string; session: string }): string {
  return task ? proseLine(task, 60) : `session ${visibleLine(session.slice(0, 8), 20)}`;
}

export function describeSpan(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 120) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`;
}

/** A line for `status`, or none. */
export function describeExports(bytes = 0): string[] {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${Math.round(bytes / 1e6)} MB`;
  return bytes > 0 ? [`Exports: ${size}, kept until you delete them`] : [];
}
