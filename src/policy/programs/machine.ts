import { changes, type Program, program, reveals, runs } from "../engine/program.ts";
import { bare, reads } from "./entry-kinds.ts";

/** Tools that report on this machine, and change it when given more. */
export const machine = () => [
  program("mount", { ...bare("-l", "-t"), allows: ["mount | wc -l"], asks: ["mount -a", "mount a /mnt"] }),
  program("findmnt", {
    ...reads("-n -l -J -D -r --json --df", "-t -o -T --types --output --target"),
    allows: ["findmnt -T ."],
  }),
  program("getent", {
    ...reads(),
    // A host's name would be sent to a name server.
    accepts: { first: "passwd group services" },
    allows: ["getent group docker"],
    asks: ["getent shadow", "getent hosts a.example"],
  }),
  program("lsusb lspci lsmod pstree sensors", {
    ...reads("-v -p -k -n -t -a -u -j"),
    allows: ["lspci -tv", "pstree -ap"],
    asks: ["sensors -s"],
  }),
  program("hostnamectl timedatectl", {
    ...bare(),
    commands: { "status show": bare() },
    allows: ["timedatectl", "hostnamectl status"],
    asks: ["hostnamectl set-hostname a"],
  }),
  program("sysctl", {
    ...reads("-n -a -h"),
    when: [{ in: "operands", is: [/[^\w.]|^$/, /procargs/], rating: changes("changes a kernel setting") }],
    actsElsewhere: true,
    allows: ["sysctl -n hw.ncpu"],
    asks: ["sysctl a.b=1", "sysctl -p"],
  }),
  program("ifconfig", {
    ...reads("-a"),
    judge: (call) => call.args.length > 1 && call.has(changes("changes a network interface")),
    actsElsewhere: true,
    allows: ["ifconfig en0"],
    asks: ["ifconfig en0 down"],
  }),
  program("ip", {
    wholeWords: true,
    strict: true,
    switches: "-4 -6 -br -brief -o -j -json -p -d -details -s -c",
    commands: { "a addr address l link r route neigh": showsOrChanges() },
    actsElsewhere: true,
    allows: ["ip -br addr", "ip route show default"],
    asks: ["ip link set eth0 down", "ip netns exec a ls", "ip -batch a"],
  }),
  program("journalctl", {
    ...reads(
      "-e -f -k -q -r -x --user --system --no-pager --follow --reverse --dmesg --quiet --utc --disk-usage --list-boots",
      "-u -p -o -t -g -S -U --unit --user-unit --identifier --since --until --priority --output --grep",
    ),
    optional: "-b -n --boot --lines",
    switchesLike: [/^-\d+$/],
    when: [{ in: "args", is: /tapgate/i, rating: reveals("shows the log of tapgate's service") }],
    allows: ["journalctl --user -u app -n 50 --no-pager", "journalctl -b -1"],
    asks: ["journalctl --vacuum-time=1s", "journalctl -n --vacuum-time=1s"],
  }),
  program("pm2 supervisorctl forever", {
    strict: true,
    commands: {
      "list ls status": reads(),
      logs: reads("--nostream --err --out", "--lines"),
      "env jlist prettylist describe show": reveals("prints a service's variables"),
      "start startOrRestart startOrReload": runs("can start any program as a service"),
      "stop restart reload restartall stopall update save": changes("stops, restarts or changes a service"),
    },
    actsElsewhere: true,
    allows: ["pm2 list", "pm2 logs api --lines 50 --nostream", "supervisorctl status"],
    asks: ["pm2 restart all", "pm2 env 0", "supervisorctl -s http://a.example status"],
  }),
  program("nginx apachectl caddy", {
    rating: changes("acts on a web server"),
    actsElsewhere: true,
    asks: ["nginx -s reload"],
  }),
  program("dpkg-query", {
    ...reads("-l -L -s -S -W --list --listfiles --status --search --show", "-f --showformat"),
    allows: ["dpkg-query -W curl"],
  }),
  program("openssl", {
    wholeWords: true,
    commands: {
      version: bare("-a"),
      rand: reads("-hex -base64"),
      x509: {
        ...bare("-noout -text -dates -subject -issuer -startdate -enddate -serial -fingerprint", "-ext -checkend"),
        reads: "-in",
      },
    },
    allows: ["openssl rand -hex 16", "openssl x509 -in a.crt -noout -dates -ext subjectAltName"],
    asks: ["openssl rand -out ~/a 16", "openssl s_client -connect a.example:443"],
  }),
  program("fc-list", { ...reads(), allows: ["fc-list"] }),
  program("uuidgen tput", { ...reads("-r"), allows: ["uuidgen", "tput cols"] }),
];

function showsOrChanges(): Program {
  return { rating: "read", commands: { "show list get": reads(), "*": changes("changes the network's setup") } };
}
