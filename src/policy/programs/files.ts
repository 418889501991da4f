import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { valuesAfter } from "../engine/options.ts";
import { changes, deletes, destroys, program, runs } from "../engine/program.ts";
import { asOwnPattern, filesWritten, reachesAny } from "../paths/named-files.ts";
import { coversHome, locate } from "../paths/places.ts";
import type { Word } from "../shell/steps.ts";
import { isUnknown } from "../shell/value.ts";
import { onlyCleans } from "../tasks/cleanup.ts";
import { briefList } from "../wording.ts";
import { rsync } from "./rsync.ts";
import { judgeCopy, judgeMove, yieldRemoval } from "./transfer.ts";

export const files = () => [
  program("ls dir vdir exa eza lsd", {
    operands: "list",
    inert: true,
    judge(call, options) {
      if (options.mayHave("-R --recursive --tree"))
        for (const root of orHere(options.operands)) call.touch(root, "list-tree");
    },
    only: { ls: { inOrderOnMac: true, opensNoFiles: true } },
    allows: ["ls -la src", "ls -la .env", "ls ~"],
    asks: ["ls -R ~", "ls ~/.ssh"],
    denies: ["ls ~/.tapgate"],
  }),
  program("tree", {
    switches: "-L -I -P",
    unless: {
      "-o -R": changes("writes a file"),
      "--fromfile --fromtabfile --hintro --houtro --infofile": changes("reads other files"),
    },
    judge(call, { operands }) {
      // tree takes a flag's value from the next word even inside a cluster, so these are not listed as values.
      const values = new Set(call.args.filter((_, at) => /^-[LIP]$/.test(call.args[at - 1]?.value ?? "")));
      const roots = operands.filter((word) => !values.has(word));
      for (const root of orHere(roots)) call.touch(root, "list-tree");
    },
    allows: ["tree -L 2 -I node_modules"],
    asks: ["tree -o out.txt", "tree -Lo 2 out.txt", "tree ~"],
  }),
  program("du", {
    values: "-d -t -B --max-depth --exclude",
    reads: "--files0-from -X --exclude-from",
    judge(call, { operands }) {
      for (const root of orHere(operands)) call.touch(root, "list-tree");
    },
    inOrderOnMac: true,
    allows: ["du -sh node_modules"],
    asks: ["du -a ~"],
  }),
  program("stat realpath readlink df lsattr", {
    operands: "list",
    inert: true,
    inOrderOnMac: true,
    only: { realpath: { opensNoFiles: true } },
    allows: ["stat -c %s a.txt"],
  }),
  program("file", {
    operands: "list",
    reads: "-f --files-from -m --magic-file",
    unless: { "-C --compile": changes("writes a file") },
    allows: ["file dist/cli.js"],
    asks: ["file -C -m x", "file -f .env"],
  }),
  program("mkdir", {
    does: "makes folders",
    judge: (call, { operands }) => operands.map((folder) => call.judgePath(folder, "write")),
    routine: true,
    values: "-m --mode",
    fileTool: true,
    inOrderOnMac: true,
    keepsContent: true,
    relaxes: ["mkdir -p a/b /tmp/c"],
    asks: ["mkdir ~/x"],
  }),
  program("touch", {
    judge: (call, { operands }) => amend(call, operands),
    routine: true,
    values: "-d -t --date",
    reads: "-r --reference",
    fileTool: true,
    inOrderOnMac: true,
    keepsContent: true,
    relaxes: ["touch a.ts"],
    asks: ["touch .git/hooks/pre-commit"],
  }),
  program("mktemp", {
    strict: true,
    switches: "-d --directory -q",
    judge: (call, { operands: [template] }) => call.judgePath(template ?? { value: "/tmp/tmp.X" }, "write"),
    relaxes: ["mktemp -d"],
    asks: ["mktemp -p ~"],
  }),
  program("tee", {
    judge(call, options) {
      if (options.has("-a --append")) amend(call, options.operands);
      else for (const file of options.operands) call.touch(file, "replace");
    },
    fileTool: true,
    inOrderOnMac: true,
    asks: ["sort a.txt | tee a.txt"],
    allows: ["ls | tee /dev/stderr"],
    relaxes: ["ls | tee -a out.log"],
    denies: ["tee /dev/sda"],
  }),
  program("cp", {
    strict: true,
    switches: "-r -R -a -f -i -n -p -u -v -T --recursive --archive --force --no-clobber --verbose --update",
    optional: "--preserve",
    values: "-t --target-directory",
    judge: judgeCopy,
    fileTool: true,
    inOrderOnMac: true,
    relaxes: ["cp a.ts b.ts", "cp -r src /tmp/copy", "cp /tmp/a.txt ."],
    asks: ["cp .env /tmp/e", "cp a ~/", "cp /tmp/.tapgate.json .", "cp -s ~/x y", "cp -r /tmp/x/. .", "cp -t ~ a"],
    denies: ["cp a.img /dev/sda"],
  }),
  rsync(),
  program("mv", {
    does: "moves files",
    strict: true,
    switches: "-f -i -n -u -v -T --force --no-clobber --verbose",
    values: "-t --target-directory",
    judge(call, options) {
      judgeMove(call, options);
      if (options.operands.some(({ value }) => value === "/dev/null")) call.has(destroys("throws files away"));
    },
    fileTool: true,
    inOrderOnMac: true,
    relaxes: ["mv a.ts src/"],
    asks: ["mv ~/notes .", "mv .git old", "mv a /dev/null", "mv . /tmp/x", "mv src /tmp/", "mv a c; mv b c"],
  }),
  program("chmod", {
    does: "changes permissions",
    strict: true,
    switches: "-v -x",
    operands: "text",
    judge(call, { operands, flags }) {
      const [mode] = operands;
      // `-x` is read as a flag, and a glob may bring the mode along with the files.
      const isFirstAFile = mode?.glob || mode?.splits || flags.some(({ name }) => name !== "-v" && name !== "-R");
      amend(call, operands.slice(isFirstAFile ? 0 : 1));
      const isPlain =
        /^([ugoa]*[+-]x|u\+r?w?x?|0?[67][0-5][0-5])$/.test(mode?.value ?? "") &&
        flags.every(({ name }) => name === "-v");
      if (!isPlain) call.has(changes("changes who may use a file"));
      if (!isPlain && mode) call.touch(mode, "mention");
    },
    inOrderOnMac: true,
    keepsContent: true,
    relaxes: ["chmod +x scripts/a.sh"],
    asks: ["chmod 777 a", "chmod u+s a", "chmod -R 755 .", "chmod +x ~/a"],
  }),
  program("chown chgrp chattr setfacl xattr mkfifo mknod rename patch split csplit", {
    rating: changes("changes files in a way that tapgate does not follow"),
    writesUnseen: true,
    asks: ["patch -p1 < a.diff"],
  }),
  program("ln link install", {
    rating: changes("links or installs files"),
    values: "-m -o -g --mode --owner --group",
    writes: "-t --target-directory",
    judge(call, { operands }) {
      const target = operands.length > 1 ? operands.at(-1) : undefined;
      if (target) call.touch(target, "replace");
      // Through a new link, the rest of the command reaches files that it does not name.
      if (call.name !== "install") call.yields({ kind: "unknown" });
    },
    asks: ["ln -s ~/x y", "install -m 755 app /usr/local/bin"],
  }),
  program("rm grm", {
    judge: judgeRemoval,
    only: { rm: { fileTool: true, inOrderOnMac: true } },
    asks: ["rm a", "rm -r build", "rm -f a", "rm -- -rf", "rm -r $X"],
    denies: ["rm -vfR a", "rm --rec --for a", "rm -r /", "rm -r ~/*", "rm -r ../..", 'rm -r "$HOME"/'],
  }),
  program("rmdir unlink trash trash-put", {
    operands: "mention",
    judge(call, options) {
      call.has(deletes(`removes ${briefList(options.operands) || "files"}`));
      yieldRemoval(call, options, options.operands, call.name.startsWith("trash"));
    },
    only: { rmdir: { inOrderOnMac: true } },
    asks: ["rmdir a"],
  }),
  program("rimraf del del-cli", {
    judge(call, options) {
      // These expand wildcards themselves.
      const targets = options.operands.map((word) => ({ ...word, glob: word.glob || word.value.includes("*") }));
      removeFiles(call, targets, true);
      yieldRemoval(call, options, options.operands.map(asOwnPattern), true);
    },
    fileTool: true,
    asks: ["rimraf dist"],
  }),
  program("shx", { inert: true, judge: (call) => call.run(call.args), denies: ["shx rm -rf a"] }),
  program("shred truncate wipe srm fallocate", {
    rating: destroys("overwrites a file"),
    values: "-s -n -l --size",
    operands: "write",
    only: { truncate: { inOrderOnMac: true } },
    denies: ["shred /dev/sda"],
  }),
  program("dd", {
    rating: changes("copies raw data"),
    operands: "text",
    judge(call) {
      for (const word of call.args) {
        const role = word.value.startsWith("of=") ? "write" : word.value.startsWith("if=") ? "read" : "text";
        call.touch({ ...word, value: word.value.slice(3) }, role);
      }
    },
    actsElsewhere: true,
    asks: ["dd if=a of=b"],
    denies: ["dd of=/dev/disk2 if=a"],
  }),
  program("tar", {
    reads: "-f --file",
    operands: "mention",
    unless: {
      "--to-command --checkpoint-action --use-compress-program --info-script --rsh-command": runs(),
      "--remove-files": destroys("deletes what it packs"),
    },
    judge(call, { flags, operands: [first, archive, ...members] }) {
      const unpacks =
        flags.some(({ name }) => /^(-x|--extract)$/.test(name)) ||
        /^[a-zA-Z]*x[a-zA-Z]*$/.test(call.args[0]?.value ?? "");
      if (unpacks)
        for (const folder of valuesAfter(call.args, /^(-[a-z]*C|--directory)$/)) call.judgePath(folder, "write");
      const oldStyle =
        flags.length === 0 && /^(?=.*t)[tvzjJ]+f$|^tf[vzjJ]+$/.test(first?.value ?? "") && members.length === 0;
      const modern =
        flags.some(({ name }) => /^(-t|--list)$/.test(name)) &&
        flags.every(({ name }) => /^(-[tvzjJf]|--list|--file)$/.test(name));
      // An archive named host:file is fetched with rsh.
      const isRemote = call.args.some((word) => word.value.includes(":") || isUnknown(word));
      if (isRemote || !((oldStyle && archive) || (modern && call.args[0]?.value[0] === "-")))
        call.has(changes("packs or unpacks files"));
    },
    writesUnseen: true,
    allows: ["tar -tzf a.tgz", "tar tf a.tar"],
    asks: ["tar xf a.tar", "tar -tf a.tar --to-command=x", "tar -tf host:a", "tar xf a.tar -t"],
  }),
  program("unzip", {
    operands: ["read", "mention"],
    judge(call) {
      const onlyLists =
        /^-[lptvZ]q*1?$/.test(call.args[0]?.value ?? "") && call.args.slice(1).every(({ value }) => value[0] !== "-");
      if (!onlyLists) call.has(changes("unpacks files"));
    },
    writesUnseen: true,
    allows: ["unzip -l a.zip"],
    asks: ["unzip a.zip", "unzip a.zip -l", "unzip -p a.zip .env"],
  }),
  program("gzip gunzip bzip2 bunzip2 xz unxz", {
    strict: true,
    operands: "read",
    switches: "-c -d -k -l -t -v -q -9 --stdout --decompress --list --test",
    judge: (call, options) =>
      options.has("-c -l -t --stdout --list --test") || call.has(changes("packs or unpacks files")),
    writesUnseen: true,
    allows: ["gzip -dc a.gz"],
    asks: ["gzip a", "gzip -c .env"],
  }),
  program("zip zstd 7z", { rating: changes("packs or unpacks files"), writesUnseen: true, asks: ["zip a.zip b"] }),
  program("vi vim nvim nano emacs ed ex code open xdg-open", {
    rating: runs("opens an editor or an application"),
    asks: ["vim a"],
  }),
];

/** Most programs that walk a tree start in the current folder when they are given none. */
export function orHere(roots: Word[]): Word[] {
  return roots.length > 0 ? roots : [{ text: ".", value: "." }];
}

/** It appends to these files or changes their mode or time. */
function amend(call: Call, words: Word[]): void {
  for (const word of words) call.judgePath(word, "write");
  const files = filesWritten(words, call.cwd, call.facts);
  if (reachesAny(files)) call.yields({ kind: "edit", ...files, keepsContent: true });
}

function judgeRemoval(call: Call, options: Options): void {
  const recursive = options.mayHave("-r -R --recursive");
  const targets = briefList(options.operands.map(({ text }) => text));
  const isRoot = (word: Word) => locate(word, call.cwd, call.facts)?.some((place) => coversHome(place, call.facts));
  if (recursive && options.operands.some(isRoot))
    call.raise("rm-root", `-r ${targets} removes the home folder or more`);
  const forced =
    options.mayHave("-f --force") || options.valuesOf("--interactive").some(({ value }) => value[0] === "n");
  removeFiles(call, options.operands, recursive);
  yieldRemoval(call, options, options.operands, recursive);
  // The agent cannot respell a script, so there `rm -rf` is what `rm -r` is.
  if (recursive && forced && call.script === undefined)
    call.raise("rm-recursive-force", `-rf ${targets} removes a tree without a check`);
}

function removeFiles(call: Call, targets: Word[], recursive: boolean): void {
  const shown = briefList(targets.map(({ text }) => text)) || "files";
  if (onlyCleans(call, targets, recursive)) call.cleans(shown);
  else call.has(recursive ? destroys(`removes ${shown} with all that is in it`) : deletes(`removes ${shown}`));
  for (const target of targets) call.judgePath(target, recursive ? "write-tree" : "write");
}
