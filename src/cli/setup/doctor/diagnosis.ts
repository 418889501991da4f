/** `fail`: the gate does not hold, or approvals cannot work. `warn`: it holds, but not as the owner may think. */
export type Diagnosis = { status: "ok"; message: string; fix?: undefined } | Problem;
export type Problem = { status: "warn" | "fail"; message: string; fix: string };

export const ok = (message: string): Diagnosis => ({ status: "ok", message });
export const warn = (message: string, fix: string): Problem => ({ status: "warn", message, fix });
export const fail = (message: string, fix: string): Problem => ({ status: "fail", message, fix });
