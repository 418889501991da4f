import { isListed } from "../wording.ts";

/** Variables that bash or zsh acts on, or sets itself. Both evaluate what is assigned to a numeric one. */
const SHELL_VARIABLES = [
  // How commands are read, found and shown.
  "IFS ENV SHELL SHELLOPTS BASH BASHOPTS GLOBIGNORE EXECIGNORE FIGNORE POSIXLY_CORRECT ZDOTDIR ARGV0 STTY PS0 PS1 PS2 PS3 PS4",
  "SPROMPT RPROMPT PSVAR TIMEFMT WATCH WATCHFMT WORDCHARS KEYBOARD_HACK PWD OLDPWD USERNAME GROUPS FUNCNAME DIRSTACK PIPESTATUS",
  // Numbers.
  "RANDOM SRANDOM SECONDS EPOCHSECONDS EPOCHREALTIME OPTIND LINENO UID EUID GID EGID PPID BASHPID SHLVL FUNCNEST MAILCHECK",
  "COLUMNS LINES SAVEHIST LISTMAX KEYTIMEOUT LOGCHECK ERRNO ARGC TTYIDLE TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT ZLE_RPROMPT_INDENT",
  "BAUD DIRSTACKSIZE PERIOD REPORTMEMORY REPORTTIME",
  // zsh's arrays and tables, each of which is tied to a part of the shell.
  "path cdpath fpath manpath mailpath module_path fignore psvar argv watch prompt histchars dirstack signals mapfile",
  "commands functions functions_source builtins aliases galiases saliases options parameters modules nameddirs userdirs",
  "dis_functions dis_functions_source dis_builtins dis_aliases dis_galiases dis_saliases history historywords",
].join(" ");

export function isShellVariable(name: string): boolean {
  // zsh calls the functions that are named in `chpwd_functions` and its kin.
  return isListed(name, SHELL_VARIABLES) || /^(BASH|ZSH|COMP)_|^HIST|^[a-z_]+_functions$/.test(name);
}
