/**
 * A point on which a command can go either way.
 * `unsplit`: zsh keeps a word whole that bash splits at blanks or drops.
 * `empty`: a number or a list of files can also come out as nothing, so that the text on its two sides joins up.
 */
type Fork = "unsplit" | "empty";

const ALTERNATIVES: Fork[][] = [[], ["unsplit"], ["empty"], ["unsplit", "empty"]];

export interface Reading {
  takes(fork: Fork): boolean;
}

/** The usual reading first. Another follows only where the earlier ones came to its forks, which is rare. */
export function* readings(): Generator<Reading> {
  const met = new Set<Fork>();
  for (const taken of ALTERNATIVES) {
    if (!taken.every((fork) => met.has(fork))) continue;
    yield {
      takes(fork) {
        met.add(fork);
        return taken.includes(fork);
      },
    };
  }
}
