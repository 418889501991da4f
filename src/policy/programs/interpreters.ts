import type { Call } from "../engine/call.ts";
import { type Program, program, runsInput } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { runInlineCode } from "./inline-code.ts";
import { runProjectFile } from "./project-scripts.ts";

interface Flags {
  /** Flags whose value is code. */
  inline: string;
  /** Flags that make it print something about itself. */
  reports: string;
  /** The flag that makes it check a file's syntax, and run nothing. */
  checksSyntax?: string;
  /** The flag that changes one of its settings. */
  settings?: `-${string}`;
}

const HARMLESS_SETTING = /^(memory_limit|max_execution_time|display_errors|error_reporting|xdebug\.mode)=-?\w+$/;

export const interpreters = () => [
  program("ruby", {
    ...interpreter({ inline: "-e -r", reports: "-v", checksSyntax: "-c" }),
    language: { name: "Ruby", codeFlags: "-e" },
    allows: ["ruby -Itest test/a_test.rb", "ruby -wc a.rb"],
    relaxes: ["ruby scripts/gen.rb"],
    asks: ["ruby -e 1", "ruby -c -r./a b.rb", "ruby tools/run.rb ef database update"],
  }),
  program("php", {
    ...interpreter({ inline: "-r", reports: "-v -m --ini", checksSyntax: "-l", settings: "-d" }),
    language: { name: "PHP", codeFlags: "-r" },
    launches: ["artisan tinker"],
    allows: ["php -m", "php -l a.php", "php artisan route:list", "php -d memory_limit=-1 vendor/bin/phpunit"],
    asks: ["php artisan tinker", "php -d auto_prepend_file=/tmp/a -l a.php", "php -dextension=a -m", "php -i"],
  }),
  // Perl runs BEGIN blocks even when it only checks syntax.
  program("perl lua elixir Rscript", {
    ...interpreter({ inline: "-e -E -r", reports: "-v" }),
    only: {
      perl: { language: { name: "Perl", codeFlags: "-e -E" } },
      elixir: { language: { name: "Elixir", codeFlags: "-e" } },
    },
    allows: ["perl -v"],
    asks: ["perl -pi -e s/a/b/ a"],
  }),
];

function interpreter({ inline, reports, checksSyntax = "", settings }: Flags): Program {
  return {
    inOrder: true,
    strict: true,
    interprets: true,
    values: `${inline} ${settings ?? ""}`,
    accepts: settings && { [settings]: HARMLESS_SETTING },
    uses: "-I",
    switches: `-w ${reports} ${checksSyntax}`,
    judge(call, options) {
      const [file, ...args] = options.operands;
      const code = options.valuesOf(inline);
      if (code.length > 0) {
        runInlineCode(call, code);
        for (const word of options.operands) call.touch(word, "mention");
      } else if (file && options.has(checksSyntax)) {
        for (const word of options.operands) call.touch(word, "read");
      } else if (file && file.value !== "-") runScriptFile(call, file, args);
      else if (call.input?.from === "heredoc") runInlineCode(call, [call.input]);
      else if (file || !options.has(reports)) call.has(runsInput);
    },
  };
}

/** A framework's launcher and an installed tool have entries of their own. */
export function runScriptFile(call: Call, file: Word, args: Word[]): void {
  if (/(^|\/)(artisan|manage\.py|bin\/(console|rails|phpunit)|vendor\/bin\/[\w-]+)$/.test(file.value))
    call.run([{ ...file, value: file.value.includes("/") ? file.value : `./${file.value}` }, ...args], "runner");
  else runProjectFile(call, file, args);
}
