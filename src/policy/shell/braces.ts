const MAX_RANGE = 32;

/** The texts that `{a,b}` or `{1..3}` stands for. Undefined where it is quoted inside, or is a long range. */
export function braceAlternatives(braces: string): string[] | undefined {
  const inside = braces.slice(1, -1);
  if (/['"\\`(]|\$([{,}]|$)/.test(inside)) return undefined;

  const range = /^(0|[1-9]\d{0,8})\.\.(0|[1-9]\d{0,8})$/.exec(inside);
  if (range) {
    const [from, to] = [Number(range[1]), Number(range[2])];
    const length = Math.abs(to - from) + 1;
    return length > MAX_RANGE ? undefined : Array.from({ length }, (_, i) => String(from + i * Math.sign(to - from)));
  }

  const alternatives = [""];
  let depth = 0;
  for (const character of inside) {
    if (character === "{") depth++;
    if (character === "}") depth--;
    if (character === "," && depth === 0) alternatives.push("");
    else alternatives[alternatives.length - 1] += character;
  }
  return alternatives.length > 1 && depth === 0 ? alternatives : undefined;
}
