export const NO_DETOUR = "Do not try to reach the same end by another route.";

/** Without `rewriters` the agent would be blamed for a command that it never wrote. */
export function blockedMessage(reason: string, rewriters: string[]): string {
  const history = rewriters.length > 0 ? ` It had been rewritten by ${rewriters.join(", ")}.` : "";
  return `tapgate blocked this: ${sentence(reason)} ${NO_DETOUR}${history}`;
}

export function faultMessage(cause: string): string {
  return `tapgate blocked this because it could not judge it: ${sentence(cause)} Tell the user; \`tapgate doctor\` checks the set-up.`;
}

export function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
