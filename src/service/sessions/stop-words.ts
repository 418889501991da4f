const EMPHASIS = ["please", "now", "right", "immediately", "it", "that", "this", "there"];
const EVERY_SESSION = ["all", "everything"];

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** "Stop!!" and "please stop now" are the command. "Stop using tabs" is something to tell an agent. */
export function readStop(text: string): { isForAll: boolean } | undefined {
  const [first, ...rest] = wordsOf(text).filter((word) => !EMPHASIS.includes(word));
  if (first !== "stop" || !rest.every((word) => word === "stop" || EVERY_SESSION.includes(word))) return undefined;
  return { isForAll: rest.some((word) => EVERY_SESSION.includes(word)) };
}

export function beginsWithStop(text: string): boolean {
  const first = wordsOf(text).find((word) => !EMPHASIS.includes(word));
  return first?.startsWith("stop") ?? false;
}
