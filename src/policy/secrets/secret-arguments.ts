// Programs that take a secret after a short flag or a bare word, where no name gives it away.
import type { Span } from "../shell/steps.ts";
import { endOf, stringAt, untilQuote, wordAt } from "./literals.ts";
import type { Secret } from "./named-values.ts";

/** Words of a command, each with what comes just before a secret later in that command. */
const LEAD_INS: [words: string, leadIn: RegExp][] = [
  [
    "curl http https xh",
    /(?:-[a-zA-Z]{0,6}[uUa] ?|--(?:proxy-)?user[ =])["']?[\w.@+$-]{0,100}:(?!\/\/)|-b ["']?[\w.-]{1,80}=/y,
  ],
  ["mysql mysqldump mariadb 7z 7za rar unrar", /-p/y],
  ["mysqladmin", /-p|password /y],
  ["sshpass login twine mongo mongosh mongodump mongorestore cypher-shell", /-p ?/y],
  ["zip unzip sqlcmd bcp mosquitto_pub mosquitto_sub", /-P ?/y],
  ["redis-cli", /-a |AUTH |requirepass /y],
  ["nuget", /-k /y],
  ["lftp", /-u ["']?[\w.@+-]{1,100},/y],
  ["mc", /alias set (?:\S{1,200} ){3}/y],
  ["bundle", /config (?:set )?(?:--\w+ )?\S{1,200}\.\S{1,200} [\w.@+-]{1,100}:/y],
  ["composer", /(?:http-basic\.\S{1,200} \S{1,100}|(?:\w+-oauth|\w+-token|bearer)\.\S{1,200}) /y],
  ["pulumi", /set (?:--secret \S{1,200} |\S{1,200} (?:--secret |(?=\S{1,200} --secret)))/y],
  ["user-secrets", /set \S{1,200} /y],
  ["ldapsearch ldapadd ldapmodify security", /-w /y],
  ["ssh-keygen", /-[NP] /y],
  ["smbclient rpcclient", /(?:-U ?|--user[ =])["']?[\w.\\/-]{1,80}%/y],
  ["sqlplus expdp impdp", /\w{1,80}\//y],
  ["htpasswd", /-\w{0,4}b\w{0,4} (?:\S{1,200} ){1,2}(?=\S)/y],
  ["rabbitmqctl", /(?:add_user|change_password) \S{1,80} /y],
  ["kv", /(?<= )[\w-]{1,80}=/y],
  ["openssl", /-k |pass:/y],
  ["secret secrets put-parameter", /(?:-b|--body|--value)[ =]|--from-literal[ =]["']?[\w.-]{1,80}=|[A-Z\d_]{1,80}=/y],
];
const BY_WORD = new Map(LEAD_INS.flatMap(([words, leadIn]) => words.split(" ").map((word) => [word, leadIn] as const)));
/** A word, or the end of a command. A header may have semicolons too. */
const PIECE = /(&&|\||;(?! ?\w+=)|(?<!\\)\n)|(?<![\w.=:-])[\w.-]+/g;
/** Commands that read a secret from their input. */
const READS_SECRET =
  /\bsudo -S|\b(?:login|chpasswd|passwd)\b|\bsecrets? (?:put|set|create|versions)\b|\benv add\b|--\w+-stdin\b/;

export function secretArguments(text: string): Secret[] {
  const secrets: Secret[] = [];
  let leadIn: RegExp | undefined;
  for (const { 0: word, 1: separator, index } of text.matchAll(PIECE)) {
    if (index < (secrets.at(-1)?.end ?? 0)) continue;
    const start = leadIn && endOf(leadIn, text, index);
    if (separator || /^(?:ssh|scp|rsync)$/.test(word)) leadIn = undefined;
    else if (start !== undefined) secrets.push({ ...argumentAt(text, index, start), name: "-" });
    else if (text[index + word.length] === " ") leadIn ??= BY_WORD.get(word);
  }
  return secrets;
}

function argumentAt(text: string, leadInStart: number, start: number): Span {
  const [quote] = /["']/.exec(text.slice(leadInStart, start).replace(/"[^"]*"|'[^']*'/g, "")) ?? [];
  return quote ? untilQuote(text, start, quote) : (stringAt(text, start) ?? wordAt(text, start));
}

export function readsSecret(command: string): boolean {
  return READS_SECRET.test(command);
}

/** What a script or a note shows being piped into such a command. */
export function pipedSecrets(text: string): Secret[] {
  if (!text.includes("|")) return [];
  return [...text.matchAll(/\b(?:echo|printf) (?:-n |["']?%s["']? )?([^|\n]{1,500}?) ?\| ?([^|;\n]{1,200})/dg)].flatMap(
    (match) => {
      const [start = 0] = match.indices?.[1] ?? [];
      return readsSecret(match[2] ?? "") ? (stringAt(text, start) ?? wordAt(text, start)) : [];
    },
  );
}
