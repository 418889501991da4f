import { readFileSync } from "node:fs";

export const PLAIN = "quokka";
/** Joined here so that no scanner takes this file for a leak. */
export const GENERATED = ["q7Lm2Xv9", "Rt4Kp8Zw", "3Nc6Hb1J"].join("");
/** Any part of either, or of the words that stand beside one in a value. */
export const TRACE = /quok|okka|q7Lm|Rt4K|Hb1J|horse|two words/;

/** Ways to write a secret (model-labelled). In the files `§` stands for any value, and `¤` for a generated one. */
export function secretForms(file: string): { in: "file" | "command" | "prose"; text: string; shows?: string }[] {
  const lines = readFileSync(new URL(`../fixtures/${file}.jsonl`, import.meta.url), "utf8").trim();
  return lines
    .replaceAll("§", PLAIN)
    .replaceAll("¤", GENERATED)
    .split("\n")
    .map((line) => JSON.parse(line));
}
