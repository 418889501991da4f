import { scan } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { connects, program, runs, sends } from "../engine/program.ts";
import { isLiteral } from "../shell/value.ts";
import { brief } from "../wording.ts";
import { noteHost } from "./network.ts";

/** Any other `-o` can run a program here, forward something or pick another host. */
const PLAIN_SETTING =
  /^(BatchMode|Connect(Timeout|ionAttempts)|IdentitiesOnly|LogLevel|Port|ServerAlive\w+|StrictHostKeyChecking|User)[= ][\w.-]+$/i;
/** Of those, the ones that leave the machine, the login and the check of its key as they are. */
const SAME_PLACE_SETTING = /^(BatchMode|Connect(Timeout|ionAttempts)|ServerAlive\w+|LogLevel)[= ]\w+$/i;

const FLAGS = {
  inOrder: true,
  strict: true,
  switches: "-4 -6 -C -n -q -T -t -v -x -a -N -f -V",
  values: "-i -p -l -o -c -F -I -J -L -R -D -W -w",
  writes: "-E",
  unless: {
    "-F -I": runs("can run a program on this machine"),
    "-J": connects("goes through another host"),
    "-L -R -D -W -w": sends("opens a tunnel"),
    "-A -X -Y": sends("lends your keys or screen to that host"),
  },
};

export const ssh = () => [
  program("ssh", {
    ...FLAGS,
    judge: judgeSsh,
    actsElsewhere: true,
    allows: ["ssh -V"],
    asks: ["ssh dev@example.com ls", "ssh example.com", "ssh example.com 'sudo rm -rf /srv'"],
    denies: ["ssh localhost cat ~/.tapgate/.env"],
  }),
  program("mosh autossh sshpass", {
    rating: runs("runs commands on another machine"),
    actsElsewhere: true,
    asks: ["mosh example.com"],
  }),
];

function judgeSsh(call: Call, before: Options): void {
  const [host, ...rest] = before.operands;
  if (!host) return;
  noteHost(call, host);
  for (const word of before.operands) call.touch(word, "mention");

  // ssh reads options after the host as well.
  const after = scan(FLAGS, rest);
  for (const { name } of after.flags) call.has(runs("can run a program on this machine"), `${name} after the host`);
  for (const setting of before.valuesOf("-o")) {
    if (!PLAIN_SETTING.test(setting.value))
      call.has(runs("can run a program or pick another host"), `-o ${setting.value.split(/[= ]/, 1)[0]}`);
  }

  const given = (flag: string) => before.sureValuesOf(flag).map(({ value }) => value);
  const place = [...given("-l").map((user) => `${user}@`), host.value, ...given("-p").map((port) => `:${port}`)];
  const isPlain =
    before.hasOnly("-q -n -t -T -4 -6 -p -l -o") && given("-o").every((each) => SAME_PLACE_SETTING.test(each));
  call.yields({
    kind: "ssh",
    place: place.join(""),
    plain: isPlain && call.args.every(isLiteral) && !rest[0]?.value.startsWith("-"),
  });

  if (call.input && call.input.from !== "heredoc") call.has(sends(`sends its input to ${brief(host)}`));
  if (after.operands.length > 0) {
    const value = after.operands.map((word) => word.value).join(" ");
    // A glob is expanded here, and the names that it matches become shell text there.
    call.runRemotely(`On ${brief(host)}`, { value, glob: after.operands.some(({ glob }) => glob) });
  } else if (call.input && !before.has("-N")) call.runRemotely(`On ${brief(host)}`, { value: "sh" });
  else call.has(before.has("-N") ? connects(`connects to ${brief(host)}`) : runs(`opens a shell on ${brief(host)}`));
}
