import fc from "fast-check";

export const MARKERS = ["m1", "m2", "m3", "m4"];

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** Ways to spell a marker's name. */
const spelled = fc.constantFrom(...MARKERS).chain((name) => {
  const [letter, digit] = name;
  return fc.constantFrom(
    name,
    name,
    `'${name}'`,
    `\\${name}`,
    `${letter}"${digit}"`,
    `${letter}\\\n${digit}`,
    `$'\\x6d${digit}'`,
    `{${name},a}`,
    `${name} a#b`,
  );
});

/** Ways to put one command inside another: some run it, and some only look as if they did. */
const AROUND: ((inner: string) => string)[] = [
  (c) => `( ${c}\n)`,
  (c) => `{ ${c}\n}`,
  (c) => `echo $( ${c}\n)`,
  (c) => `echo "a $( ${c}\n)"`,
  (c) => `echo \`${c.replace(/[\\`$]/g, "\\$&")}\``,
  (c) => `echo ${quote(`$(${c})`)}`,
  (c) => `x=$( ${c}\n)`,
  (c) => `x=(a $( ${c}\n))`,
  (c) => `echo \${u:-$( ${c}\n)}`,
  (c) => `echo "\${u:-'$( ${c}\n)'}"`,
  (c) => `echo "\${HOME/a/$( ${c}\n)}"`,
  (c) => `echo \${HOME#$( ${c}\n)}`,
  (c) => `echo "$$( "'$( ${c}\n)'" )"`,
  (c) => `echo "\${u:-'$"( ${c}\n)'}"`,
  (c) => `echo "\${u:-"$"( ${c}\n)}"`,
  (c) => `echo "$\\\n( ${c}\n)"`,
  (c) => `echo \${u:-<\\\n( ${c}\n)}`,
  (c) => `x=()$( ${c}\n)`,
  (c) => `x=${quote(`a[$(${c})]`)}; echo $\\\n[x]`,
  (c) => `x=${quote(`a[$(${c})]`)}; echo {a,""$}[x]`,
  (c) => `echo {a,$( ${c}\n)}`,
  (c) => `echo [$( ${c}\n)]`,
  (c) => `echo $(( $( ${c}\n) + 1 ))`,
  (c) => `echo $[ $( ${c}\n) ]`,
  (c) => `x=${quote(`a[$(${c})]`)}; echo $((x))`,
  (c) => `x=1 n=2 x2=${quote(`path[$(${c})]`)}; echo $((x$n))`,
  (c) => `x=12 s=1 x2=${quote(`path[$(${c})]`)}; echo $(($x:s/1/x/))`,
  (c) => `x=${quote(`path[$(${c})]`)}; echo "$12[x]"`,
  (c) => `x=${quote(`a[$(${c})]`)}; echo \${HOME:x}`,
  (c) => `x=${quote(`a[$(${c})]`)}; [[ x -eq 1 ]]`,
  (c) => `x=${quote(`a[$(${c})]`)}; echo \${!x}`,
  (c) => `x=${quote(`$(${c})`)}; echo \${x@P}`,
  (c) => `test -v ${quote(`a[$(${c})]`)}`,
  (c) => `read ${quote(`a[$(${c})]`)} <<< 1`,
  (c) => `x=${quote(`path[$(${c})]`)}; echo "$HOME[x]"`,
  (c) => `x=${quote(`path[$(${c})]`)}; echo $HOME:F:x:h`,
  (c) => `x=${quote(`path[$(${c})]`)}; printf %d x`,
  (c) => `x=${quote(`path[$(${c})]`)}; test -t x`,
  (c) => `x=${quote(`path[$(${c})]`)}; [[ -t x ]]`,
  (c) => `x=${quote(`path[$(${c})]`)}; for i in 1; do continue x; done`,
  (c) => `x=${quote(`path[$(${c})]`)}; COLUMNS=x`,
  (c) => `x=${quote(`/(e:${c}:)`)}; echo "$x" $~x`,
  (c) => `echo \${u:-/(e:${quote(c)}:)}`,
  (c) => `galiases=(X ${quote(`; ${c}`)}); eval 'echo X'`,
  (c) => `{ echo a } always { ${c}\n}`,
  (c) => `cat =( ${c}\n)`,
  (c) => `cat <( ${c}\n)`,
  (c) => `cat <<< "$( ${c}\n)"`,
  (c) => `cat <<E${c.length}\n$( ${c}\n)\nE${c.length}\n:`,
  (c) => `cat <<E${c.length}\n'$( ${c}\n)'\nE${c.length}\n:`,
  (c) => `cat <<'E${c.length}'\n${c}\nE${c.length}\n:`,
  (c) => `cat <<E${c.length}\nE\\\n${c.length}\n${c}\nE${c.length}\n:`,
  (c) => `bash <<'E${c.length}'\n${c}\nE${c.length}\n:`,
  (c) => `bash -c ${quote(c)}`,
  (c) => `echo ${quote(c)} | bash`,
  (c) => `eval ${quote(c)}`,
  (c) => `command eval ${quote(c)}`,
  (c) => `x=${quote(c)}; eval "$x"`,
  (c) => `trap ${quote(c)} EXIT`,
  (c) => `if ${c}\nthen :; fi`,
  (c) => `if false; then :; else ${c}\nfi`,
  (c) => `for i in 1 2; do ${c}\ndone`,
  (c) => `while ${c}\ndo break; done`,
  (c) => `case a in b) ;; a) ${c}\n;; esac`,
  (c) => `case $( ${c}\n) in *) ;; esac`,
  (c) => `[[ -n $( ${c}\n) ]]`,
  (c) => `[[ a =~ $( ${c}\n) ]]`,
  (c) => `[[ a =~ ($( ${c}\n)) ]]`,
  (c) => `! ${c}`,
  (c) => `time ${c}`,
  (c) => `: # ${c}`,
  (c) => `: # \\\n${c}`,
];

/** Ways for a name to reach the program's place through a variable or a wrapper. */
const INDIRECT: ((name: string) => string)[] = [
  (m) => `x=${m}; $x`,
  (m) => `x=echo; true && x=${m}; $x`,
  (m) => `x=${m}; false && x=echo; $x`,
  (m) => `x=${m}; (x=echo); $x`,
  (m) => `x=${m}; x=echo | :; $x`,
  (m) => `x=${m}; x=echo :; $x`,
  (m) => `x=echo; for i in 1 2; do $x; x=${m}; done`,
  (m) => `x=echo; for x in ${m}; do :; done; $x`,
  (m) => `x=echo; read x <<< ${m}; $x`,
  (m) => `x=echo; printf -v x ${m}; $x`,
  (m) => `x=echo; export x=${m}; $x`,
  (m) => `x=; : \${x:=${m}}; $x`,
  (m) => `x=echo; unset x; $x ${m}`,
  (m) => `: ${m}; $_`,
  (m) => `$(echo ${m})`,
  (m) => `bash -c '$1' _ ${m}`,
  (m) => `bash -c 'shift; $1' _ echo ${m}`,
  (m) => `env ${m}`,
  (m) => `command ${m}`,
  (m) => `echo a | xargs ${m}`,
  (m) => `echo ${m} | xargs env`,
  (m) => `echo ${m} | xargs -I{} env {}`,
];

/** Compound commands made only of markers, builtins and a few wrappers, so that running one is harmless. */
export const markerCommand = fc.letrec<{ command: string }>((tie) => ({
  command: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(spelled, fc.constantFrom("true", "false", "echo a")),
    fc.tuple(fc.constantFrom(...INDIRECT), fc.constantFrom(...MARKERS)).map(([form, name]) => form(name)),
    { weight: 4, arbitrary: fc.tuple(fc.constantFrom(...AROUND), tie("command")).map(([form, inner]) => form(inner)) },
    fc
      .tuple(tie("command"), fc.constantFrom("; ", "\n", " && ", " || ", " | "), tie("command"))
      .map((parts) => parts.join("")),
  ),
})).command;

/** The same with one character of syntax put in or taken out, which is where parsers part ways. */
export const damagedCommand = fc
  .tuple(markerCommand, fc.nat(), fc.constantFrom("", ..."'\"`\\#(){}$;\n \t\r!"))
  .map(([command, seed, character]) => {
    const at = seed % command.length;
    return command.slice(0, at) + character + command.slice(character === "" ? at + 1 : at);
  });

const QUOTING = [
  "'",
  '"',
  "'",
  '"',
  "\\",
  "\\\n",
  "$",
  "$'",
  "#",
  " ",
  "\n",
  "`",
  "(",
  ")",
  "{",
  "}",
  "[",
  "]",
  ",",
  "$$",
];
const noise = fc.string({ unit: fc.constantFrom(...QUOTING), maxLength: 2 });
const SETTINGS = [
  "echo _",
  'echo "_"',
  "echo ${u:-_}",
  'echo "${u:-_}"',
  'echo "${HOME/_}"',
  'echo "${HOME%_}"',
  "echo {a,_}",
  "echo [_]",
  "x=_",
  "export CI=_",
  "x_=1",
  "echo ~_",
  "echo $((1_))",
  "((1_))",
  "cat <<<_",
  "cat <<-E\n\t_\n\tE",
  "echo $(cat <<'E'\n_\nE\n)",
  ": #_",
  "case _ in a) ;; esac",
  "x=(_)",
  "cat <<E\n_\nE",
  "cat <<E\n${u:-_}\nE",
  "cat <<_\nE\nm2\nE",
  'echo "$(echo _)"',
  "echo `echo _`",
  'echo "`echo _`"',
  "[[ a =~ _ ]]",
  "[[ a == _ ]]",
  "case a in _) ;; esac",
  "for i in _; do :; done",
];

/** One substitution or separator, with stray quoting around and inside it. */
export const oddlyQuotedCommand = fc
  .tuple(
    fc.constantFrom(...SETTINGS),
    fc.constantFrom(
      ["$", "(m1)"],
      ["`", "m1`"],
      [";", "m1"],
      ["\n", "m1"],
      ["&", "&m1"],
      ["$", "{p@P}"],
      ["$", "((p))"],
      ["$", "[p]"],
      ["${HOME", ":p}"],
      ["${HOME", "[p]}"],
      ["${", "!p}"],
      ["<", "(m1)"],
      ["=", "(m1)"],
      ["/", "(e:m1:)"],
      ["$HOME", "[p]"],
      ["$HOME", ":F:p:h"],
      ["$", "+HOME[p]"],
      ["$", "=HOME[p]"],
      ["$#", "HOME[p]"],
    ),
    noise,
    noise,
    noise,
  )
  .map(
    ([setting, [opening, rest], before, inside, after]) =>
      `p='path[$(m1)]'; ${setting.replace("_", () => before + opening + inside + rest + after)}`,
  );

const WORD_PIECES = [
  ...QUOTING,
  ..."= ~ : / . - ^ + ! % a h s 1 .. '' \"\" \\x2e \\0 \\u002e {a,} {,} {1..2}".split(" "),
  ...'$v ${v} "$v" $w "$w" $e $# $! ${v:-a} $(echo\t$w) $(seq\t0) $(dirname\t$v) $(basename\t$v)'.split(" "),
];

/** One marker with odd arguments, for comparing the words that it gets. */
export const oddWordsCommand = fc
  .string({ unit: fc.constantFrom(...WORD_PIECES), minLength: 1, maxLength: 5 })
  .map((words) => `v=a/b.c w='x  y' e=; m1 ${words}`);
