import { changes, type Program, program, publishes } from "../engine/program.ts";
import { checks, reads, readsFiles, works } from "./entry-kinds.ts";

/** Some take a URL or a prefix such as `text:` in place of a file. ImageMagick runs an `.msl` file as a script. */
const ADDRESS = /[:|]|\.msl\b/i;

/** Builders of documentation and sites, and tools that look into documents and media. */
export function documents() {
  const serves = (switches = "", ports = ""): Program => ({
    ...works("starts the project's dev server", switches, ports),
    commands: {},
    // To Jekyll, `-p` is a folder of plugins, and `--port` needs no value.
    accepts: { "-p -P --port": /^\d+$/ },
  });
  const hugoSwitches =
    "-D -E -F --buildDrafts --buildExpired --buildFuture --minify --gc --quiet --panicOnWarning --printPathWarnings";
  return [
    program("sphinx-build", {
      ...checks("-a -E -n -N -q -Q -T -v -W --keep-going --fail-on-warning", "-b -j -t -M --builder --jobs"),
      // Other targets delete the output, or run make.
      accepts: { "-M": "html" },
      judge(call, { operands: [, output] }) {
        if (output && !/(^|\/)_?(build|site)(\/|$)/.test(output.value)) call.touch(output, "write");
      },
      relaxes: ["sphinx-build docs public"],
      allows: ["sphinx-build -W -b html docs docs/_build", "sphinx-build -M html docs docs/_build"],
      asks: ["sphinx-build docs /etc/x", "sphinx-build -D extensions=a docs out", "sphinx-build -M clean docs out"],
    }),
    program("mkdocs", {
      helps: true,
      commands: {
        build: { ...checks("-c -s -q -v --clean --strict --quiet --verbose"), uses: "-f --config-file" },
        serve: serves(),
        "gh-deploy": publishes(),
      },
      allows: ["mkdocs build --strict --clean"],
      relaxes: ["mkdocs serve"],
      asks: ["mkdocs build -d src", "mkdocs gh-deploy"],
    }),
    program("mdbook jekyll zola", {
      helps: true,
      commands: {
        "build test check": checks(
          "--drafts --trace --future --quiet --verbose --strict_front_matter --minify --skip-external-links",
        ),
        serve: serves("--drafts", "-p -P --port"),
      },
      allows: ["mdbook build docs", "jekyll build --future", "zola check --skip-external-links"],
      relaxes: ["jekyll serve -P 4001"],
      asks: ["mdbook serve -n 0.0.0.0", "jekyll serve -p /tmp/plugins", "jekyll serve --port --host=0.0.0.0"],
    }),
    program("hugo", {
      ...checks(hugoSwitches),
      commands: { version: reads(), build: checks(hugoSwitches), "server serve": serves(hugoSwitches, "-p --port") },
      allows: ["hugo --minify --panicOnWarning"],
      relaxes: ["hugo server -D"],
      asks: ["hugo deploy"],
    }),
    program("typedoc doxygen", { ...checks(), allows: ["doxygen Doxyfile"], asks: ["typedoc --out src"] }),
    program("xmllint", {
      ...readsFiles("--noout --format --nonet --html --noblanks --nowarning --recover", "--xpath"),
      allows: ["xmllint --noout pom.xml"],
      asks: ["xmllint --noent a.xml", "xmllint --shell a.xml"],
      refuses: { operands: ADDRESS },
    }),
    program("pdfinfo", {
      ...readsFiles("-box -meta -isodates", "-f -l"),
      wholeWords: true,
      refuses: { operands: ADDRESS },
      allows: ["pdfinfo -box a.pdf"],
    }),
    program("pdftotext", {
      ...readsFiles("-layout -raw -q -nopgbrk", "-f -l -enc"),
      wholeWords: true,
      refuses: { operands: ADDRESS },
      judge(call, { operands: [, output] }) {
        if (!output) call.has(changes("writes a text file beside the PDF"));
        else if (output.value !== "-") call.touch(output, "replace");
      },
      allows: ["pdftotext -layout a.pdf -"],
      asks: ["pdftotext a.pdf ~/b"],
    }),
    program("ffprobe", {
      ...readsFiles(
        // The file after `-i` is judged as an operand.
        "-i -hide_banner -pretty -count_frames -show_format -show_streams -show_chapters -show_error",
        "-v -loglevel -show_entries -select_streams -of -print_format",
      ),
      wholeWords: true,
      refuses: { operands: ADDRESS },
      allows: ["ffprobe -v error -show_format a.mp4", "ffprobe -pretty -i a.mp4"],
      asks: ["ffprobe https://a.example/b.mp4", "ffprobe -i https://a.example/b.mp4"],
    }),
    program("identify", {
      ...readsFiles("-verbose -ping"),
      wholeWords: true,
      refuses: { operands: ADDRESS },
      allows: ["identify a.png"],
      asks: ["identify a.msl"],
    }),
  ];
}
