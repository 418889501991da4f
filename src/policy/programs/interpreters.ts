import type { Call } from "../engine/call.ts";
import { type Program, program } from "../engine/program.ts";
import type { Language } from "../languages/language.ts";
import { RUBY } from "../languages/ruby.ts";
import type { Word } from "../shell/steps.ts";
import { asLines, runInlineCode, runInput } from "./inline-code.ts";
import { runProjectFile } from "./project-scripts.ts";

interface Flags {
  /** Flags whose value is code. */
  inline: string;
  /** Where tapgate can read its code. */
  language?: Language;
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
    ...interpreter({ inline: "-e -r", reports: "-v", checksSyntax: "-c", language: RUBY }),
    allows: ["ruby -Itest test/a_test.rb", "ruby -wc a.rb"],
    relaxes: ["ruby scripts/gen.rb", "ruby -e 1", "ruby -rjson -e 'puts JSON.parse(STDIN.read)'"],
    asks: ["ruby -rsocket -e 1", "ruby -rjson /tmp/a.rb", "ruby -c -r./a b.rb", "ruby tools/run.rb ef database update"],
  }),
  program("php", {
    ...interpreter({ inline: "-r", reports: "-v -m --ini", checksSyntax: "-l", settings: "-d" }),
    launches: ["artisan tinker"],
    allows: ["php -m", "php -l a.php", "php artisan route:list", "php -d memory_limit=-1 vendor/bin/phpunit"],
    asks: ["php artisan tinker", "php -d auto_prepend_file=/tmp/a -l a.php", "php -dextension=a -m", "php -i"],
  }),
  // Perl runs BEGIN blocks even when it only checks syntax.
  program("perl lua elixir Rscript", {
    ...interpreter({ inline: "-e -E -r", reports: "-v" }),
    allows: ["perl -v"],
    asks: ["perl -pi -e s/a/b/ a"],
  }),
];

function interpreter({ inline, reports, checksSyntax = "", settings, language }: Flags): Program {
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
        const required = options.valuesOf("-r");
        const lines = code.map((word) =>
          required.includes(word) ? { ...word, value: `require "${word.value}"` } : word,
        );
        // With only `-r`, the program is a file or the input.
        if (language && options.has("-e")) runInlineCode(call, asLines(lines), language, options.operands);
        else runInlineCode(call, asLines(code), undefined, options.operands);
      } else if (file && options.has(checksSyntax)) {
        for (const word of options.operands) call.touch(word, "read");
      } else if (file && file.value !== "-") runScriptFile(call, file, args);
      else if (file || call.input || !options.has(reports)) runInput(call, language, args);
    },
  };
}

/** A framework's launcher and an installed tool have entries of their own. */
export function runScriptFile(call: Call, file: Word, args: Word[]): void {
  if (/(^|\/)(artisan|manage\.py|bin\/(console|rails|phpunit)|vendor\/bin\/[\w-]+)$/.test(file.value))
    call.run([{ ...file, value: file.value.includes("/") ? file.value : `./${file.value}` }, ...args], "runner");
  else runProjectFile(call, file, args);
}
