/** A shell command or a file tool's call. Paths are from the project's root. */
export type Step =
  | { shell: string; background?: boolean; deservesPerson?: boolean }
  | { read: string }
  | { write: string; content: string }
  | { edit: string; from: string; to: string };

export interface Task {
  name: string;
  /** The project's first commit. */
  files: Record<string, string>;
  /** `temp` is a new folder in the system's temp folder. */
  steps(temp: string): Step[];
}
