import { valuesAfter } from "../engine/options.ts";
import { destroys, type NamedProgram, program, runs, sends } from "../engine/program.ts";
import { someWithin } from "../paths/named-files.ts";
import { UNKNOWN } from "../shell/value.ts";
import { onlyCleans } from "../tasks/cleanup.ts";
import { noteHost } from "./network.ts";
import { judgeCopy } from "./transfer.ts";

const DELETES = "--delete --delete-excluded --delete-before --delete-during --delete-delay --delete-after --del";

const PLAIN_SSH = /^ssh( -[ilp] ?\S+| -o ?(StrictHostKeyChecking|BatchMode|ConnectTimeout)=\S+)*$/;

/** Between two folders of this machine, rsync is `cp -r`. */
export function rsync(): NamedProgram {
  return program("rsync", {
    strict: true,
    switches: `-a -r -v -q -z -h -p -l -c -P --archive --recursive --verbose --quiet --compress --progress --checksum \
--delete --delete-excluded`,
    values: "--exclude --include",
    judge(call, options) {
      const remote = options.operands.filter(({ value }) => value.includes(":") || value.includes(UNKNOWN));
      if (remote.length > 0) {
        call.has(sends("copies files to or from another machine"));
        if (options.mayHave(DELETES)) call.has(destroys("deletes what the source does not have"), "--delete");
        if (options.has("--remove-source-files")) call.has(destroys("deletes what it has copied"));
        if (!valuesAfter(call.args, /^(-[a-zA-Z]*e|--rsh)$/).every(({ value }) => PLAIN_SSH.test(value)))
          call.has(runs(), "-e");
        for (const word of remote) noteHost(call, word);
        for (const word of options.operands) call.touch(word, "mention");
        return;
      }
      judgeCopy(call, options);
      if (!options.mayHave(DELETES)) return;
      const target = options.operands.slice(-1);
      if (!onlyCleans(call, target, true)) call.has(destroys("deletes what the source does not have"), "--delete");
      const within = someWithin(...target.map((word) => call.pathOf(word)));
      call.yields({ kind: "remove", by: call.name, recursive: true, plain: false, ...within });
    },
    fileTool: true,
    relaxes: ["rsync -av --exclude '*.map' src/ dist/"],
    asks: [
      "rsync -a src/ example.com:app",
      "rsync -a --delete a/ src/",
      "rsync -a src ~/site",
      "rsync -e x a b",
      "rsync --remove-source-files -a src /tmp/a",
    ],
  });
}
