import { Options } from "../engine/options.ts";
import { isLiteral } from "../shell/value.ts";
import { type Matcher, raises, valuesOf } from "./capability.ts";

/** Settings that change neither the machine that is reached, nor what runs on either side. */
const PLAIN_SETTING = /^(BatchMode|ConnectTimeout|ConnectionAttempts|ServerAlive\w+|LogLevel)[= ]\w+$/i;

export const readingOverSsh: Matcher = ({ program, args, part }) => {
  if (program !== "ssh" || !raises(part, "remote-read") || !args.every(isLiteral)) return undefined;
  const options = new Options(args, { inOrder: true, switches: "-q -n -t -T -4 -6", values: "-p -l -o" });
  const [host, command] = valuesOf(options.operands);
  const given = (flag: string) => valuesOf(options.sureValuesOf(flag));
  const isPlain = options.flags.every(({ listed }) => listed) && given("-o").every((each) => PLAIN_SETTING.test(each));
  // ssh also takes options after the host.
  if (!isPlain || !host || command?.startsWith("-")) return undefined;

  const place = [...given("-l").map((user) => `${user}@`), host, ...given("-p").map((port) => `:${port}`)].join("");
  return { capabilities: [{ id: `ssh ${place}`, label: `read-only commands on ${place}` }], lifts: ["remote-read"] };
};
