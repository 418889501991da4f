import type { Finding, Verdict } from "../verdict.ts";

export const POWERSHELL_RULE = "powershell";

export function judgePowerShell(command: string): Verdict {
  const reason = "tapgate cannot read PowerShell, so every such command needs a person";
  const finding: Finding = { decision: "ask", rule: POWERSHELL_RULE, risk: "medium", reason, text: command };
  return { ...finding, findings: [{ ...finding, opaque: true }], subjects: [] };
}
