import type { Word } from "../shell/steps.ts";

/** How most tools, and most scripts, name the flag that says where their output goes. */
const OUTPUT_FLAGS = [
  /^--?(o|out|output)([-_]?(file|dir|path))?$/i,
  /^--?(log|report|results?|target|build|scratch|derivedData)[-_]?(file|dir|directory|path)$/i,
  /^--?((cover|cpu|mem|block|mutex)profile|cov-report|junit[-_]?xml|log-junit|coverage-(html|clover))$/i,
];

/** The paths that such flags are given, as in `--out a`, `-coverprofile=a` and `--cov-report=xml:a`. */
export function outputsAmong(args: Word[]): Set<string> {
  const paths = args.flatMap(({ value }, at) => {
    const [flag = "", attached] = value.split("=", 2);
    const path = OUTPUT_FLAGS.some((form) => form.test(flag)) ? (attached ?? args[at + 1]?.value) : undefined;
    return path?.replace(/^\w+:/, "") ?? [];
  });
  return new Set(paths);
}
