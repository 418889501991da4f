import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, elevates, powers, program } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { isListed } from "../wording.ts";

const POWER_VERBS =
  "poweroff reboot halt kexec soft-reboot suspend hibernate hybrid-sleep suspend-then-hibernate rescue emergency";
const ERASING = /^(erase|zero|random|secureErase|partition|reformat)/i;
const AGENT_MAY_USE = "check ask stats doctor help";

/** The programs behind the built-in blocks. */
export const forbidden = () => [
  program("sudo sudo-rs doas pkexec run0 gosu su-exec dzdo pfexec gsudo", {
    rating: elevates(),
    inOrder: true,
    values: "-u -g -h -p -C -D -R -T -U --user --group",
    // Softening this block must not soften another.
    judge(call, { operands }) {
      const start = operands.findIndex(({ value }) => !value.includes("="));
      call.run(operands.slice(Math.max(0, start)));
    },
    oftenWrapped: true,
    launches: true,
    denies: ["sudo -n true", "sudo --version", "/usr/bin/sudo ls", "env sudo ls", "SUDO ls"],
  }),
  program("su runuser sudoedit visudo ksu setpriv", {
    rating: elevates(),
    scripts: "-c --command",
    denies: ["su -c id"],
  }),
  program("shutdown reboot halt poweroff kexec fasthalt pm-suspend pm-hibernate init telinit", {
    rating: powers(),
    denies: ["/sbin/halt -p", "init 0"],
  }),
  program("systemctl loginctl launchctl service", {
    values: "-p --property -t --type -n --lines -o --output --state",
    unless: { "-H --host -M --machine": changes("acts on another machine") },
    judge: judgeServiceManager,
    actsElsewhere: true,
    allows: ["systemctl --user status app", "systemctl is-active nginx"],
    asks: ["systemctl restart nginx", "systemctl show-environment"],
    denies: [
      "systemctl --force reboot",
      "systemctl start poweroff.target",
      "systemctl --user stop tapgate",
      "launchctl reboot",
    ],
  }),
  program(
    "mkfs newfs mke2fs mkswap mkdosfs mkntfs wipefs blkdiscard fdisk sfdisk gdisk sgdisk cfdisk parted cryptsetup badblocks hdparm",
    {
      rating: changes("formats or partitions a disk"),
      judge(call, options) {
        if (!options.has("-l --list") || !/disk|parted/.test(call.name))
          for (const word of options.operands) call.touch(word, "write");
      },
      asks: ["fdisk -l"],
      denies: ["mkfs -t ext4 /dev/sdb", "wipefs -a /dev/sda"],
    },
  ),
  program("diskutil", {
    rating: changes("manages disks"),
    when: [{ in: "operands", is: ERASING, rating: { rule: "device-write", does: "erases a disk" } }],
    actsElsewhere: true,
    denies: ["diskutil eraseDisk APFS x disk2"],
  }),
  program("tapgate", {
    inert: true,
    judge: judgeTapgate,
    allows: [
      "tapgate check 'rm -rf x'",
      "tapgate stats --json",
      "tapgate help install",
      "tapgate install --help",
      "tapgate",
    ],
    asks: ["tapgate --home /tmp/h ask ls"],
    denies: [
      "tapgate trust",
      "tapgate --home check serve",
      "tapgate $X",
      "/opt/x/tapgate log",
      "tapgate machine add -- --help",
    ],
  }),
];

function judgeServiceManager(call: Call, { operands }: Options): void {
  const words = operands.map(({ value }) => value);
  const [verb = "status"] = words;
  const reads =
    /^(status|is-(active|enabled|failed)|list-(units|timers|unit-files|sockets))$/.test(verb) &&
    call.name === "systemctl";
  if (reads) return;
  if (words.some((word) => isListed(word.replace(/\.target$/, ""), `${POWER_VERBS} shutdown`))) call.has(powers());
  else if (words.some((word) => /tapgate/i.test(word))) call.raise("self-protection", "acts on tapgate's service");
  else call.has(changes("changes or inspects a service"));
}

/** Also for tapgate under another name, such as its script given to node. */
export function judgeTapgate(call: Call): void {
  const words: Word[] = [];
  for (let at = 0; at < call.args.length; at++) {
    const word = call.args[at] as Word;
    if (word.value === "--home") at++;
    else if (!word.value.startsWith("--home=")) words.push(word);
  }
  const [first, second] = words.map(({ value }) => value);
  const asksForHelp = words.length <= 2 && isListed(second ?? first ?? "-h", "-h --help -V --version");
  const isHarmless = asksForHelp || isListed(first ?? "", AGENT_MAY_USE);
  if (!isHarmless || call.args.some(({ splits }) => splits))
    call.raise("self-protection", `${first?.replace(/\W/g, "") ?? ""} manages the gate`);
  // Another home brings its own plugins, which are code.
  else if (words.length < call.args.length)
    call.raise("runs-code", "is pointed at another home, whose plugins it may run");
}
