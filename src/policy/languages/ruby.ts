import type { Language } from "./language.ts";
import { is } from "./tokens.ts";

export const RUBY: Language = {
  syntax: {
    skipped: /([ \t]|\\\n|#(?!\{).*|(?<=\n)=begin\b[\s\S]*?\n=end\b)*/y,
    name: /(?<=\s)\?["'`](?=\W)|\$[^\w\s]|[$@]*[A-Za-z_]\w*([?!](?!=))?|\$\d/y,
    strings: [
      { opens: /(?:%x|(?=`))([^\w\s])/y, field: "#{", kind: "command" },
      { opens: /(?:%[QWIr]|(?<=[=(,] ?)%(?=[([{])|(?="))([^\w\s])/y, field: "#{" },
      { opens: /%w([^\w\s])/y, kind: "words" },
      { opens: /(?:%[qi]|(?='))([^\w\s])/y },
    ],
    // One with a field that does more than name a variable does not parse.
    pattern: /\/(\\.|#\{\w+\}|#(?!\{)|[^/#\\\n])*\/[a-z]*/y,
    heredoc: /<<[~-]?(['"]?)([A-Z_]+)\1/y,
  },
  bareCalls: true,
  names: {
    deletes: "File.{delete unlink truncate} Dir.{delete rmdir} FileUtils.{rm rm_f rm_r rm_rf rmdir} .{unlink rmtree}",
    starts: "system exec spawn fork syscall Open3 open3 PTY Process IO.popen .{system exec spawn popen}",
    network: "Net net/http open-uri socket Socket TCPSocket TCPServer URI.open Faraday HTTParty",
    database: `sqlite3 pg mysql2 redis sequel active_record ActiveRecord Rails .{execute where find_by create create! save
      save! update! update_all destroy destroy_all delete_all}`,
    evaluates:
      "eval load autoload binding instance_eval class_eval ERB erb Marshal .{eval instance_eval class_eval module_eval unsafe_load}",
    reflects: `send __send__ public_send method alias alias_method define_method const_get require require_relative Kernel
      Object ObjectSpace Gem $: $LOAD_PATH .{send __send__ public_send method instance_method const_get constantize
      instance_variable_get instance_variable_set}`,
    leaves: "Dir.home",
    changes: "Pathname Logger ARGF YAML.Store .{reopen open}",
    variable: "ENV",
    lists: "File.{exist? file? directory? size mtime} Dir.{exist? entries children}",
    globs: "Dir.glob",
    reads: "File.{read readlines foreach binread} CSV.{read foreach} YAML.{load_file safe_load_file} JSON.load_file",
    opens: "open File.{open new} CSV.open",
    writes: "File.{write binwrite}",
    makesFolder: "Dir.mkdir FileUtils.mkdir_p",
    copies: "FileUtils.cp",
    moves: "File.rename FileUtils.mv",
    joins: "File.join",
    parent: "File.dirname",
    cwd: "Dir.pwd",
    file: "__FILE__",
    folder: "__dir__",
    temp: "Dir.tmpdir",
    harmless: `json yaml csv set date time digest base64 securerandom bigdecimal pp ostruct optparse strscan stringio uri
      benchmark fileutils tmpdir CSV YAML JSON URI File.{basename extname} Process.{clock_gettime CLOCK_MONOTONIC pid}`,
  },
  importsAt(token) {
    if (!is(token, "require require_relative")) return [];
    const source = is(token.next, "(") ? token.next?.inner[0] : token.next;
    const isPlain = source?.kind === "string" && source.inner.length === 0 && (!source.next || is(source.next, ";"));
    if (!isPlain) return [];
    // This starts a Rails application, with its database.
    if (/config\/(environment|application)\b/.test(source.text)) return [{ module: "Rails", names: [], tokens: [] }];
    const start = is(token, "require") ? "" : "./";
    return [{ module: start + source.text, names: [], tokens: [token, source] }];
  },
  filesOf({ module = "" }, folder, searched) {
    const file = module.replace(/(\.rb)?$/, ".rb");
    if (module.startsWith("/")) return [file];
    return [folder, ...searched].map((root) => `${root}/${file}`);
  },
};
