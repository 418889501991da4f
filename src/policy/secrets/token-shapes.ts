// Secrets that are known by their own form, or by the fixed text around them.
import type { Span } from "../shell/steps.ts";

/**
 * The pattern is `before`, then one of the literal `marks`, then `after`. The secret is its group, or else all of it.
 * Text with none of the marks cannot match, so the hook compiles no pattern for an ordinary command.
 */
interface Shape {
  before?: RegExp;
  marks: string[];
  after: RegExp;
  flags?: "i";
}

const WORD_START = /(?<![\w$-]|\$\{)/;
const token = (prefixes: string, after: RegExp): Shape => ({ before: WORD_START, marks: prefixes.split(" "), after });

const SHAPES: Shape[] = [
  token("ghp_ gho_ ghu_ ghs_ ghr_", /[A-Za-z\d]{20,}/), // GitHub
  token("github_pat_", /\w{20,}/),
  token("glpat- glrt- gldt- glptt- sk-ant- sk-proj-", /[\w-]{16,}/), // GitLab, Anthropic, OpenAI
  token("sk-", /(?=[\w-]*?[A-Za-z\d]{16})[\w-]{16,}/),
  token("AKIA ASIA", /[A-Z\d]{16,}/), // AWS
  token("AIza pypi-AgE", /[\w-]{30,}/), // Google, PyPI
  token("ya29. GOCSPX- dckr_pat_ tskey-", /[\w-]{20,}/), // Google, Docker, Tailscale
  token("gsk_ xai- hf_ r8_ npm_ lin_api_ sbp_ ntn_", /[A-Za-z\d]{30,}/), // model providers, npm, Linear, Supabase, Notion
  token("xox", /[a-z]-[\w-]{10,}/), // Slack
  token("xapp-", /[\w-]{10,}/),
  token("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", /[A-Za-z\d]{10,}/), // Stripe
  token("doo_v1_ dop_v1_ dor_v1_ shpat_ shpss_ shpca_ dapi", /[a-f\d]{32,}/), // DigitalOcean, Shopify, Databricks
  token("hvs. hvb.", /[\w-]{24,}/), // Vault
  token("SG.", /[\w-]{16,}\.[\w-]{16,}/), // SendGrid
  token("AGE-SECRET-KEY-1", /[A-Z\d]{50,}/),
  token("eyJ", /[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/), // JSON web tokens
  { before: /(?<![\d$])\d{5,12}/, marks: [":"], after: /(?=[\w-]{0,34}[A-Z])[\w-]{30,}/ }, // Telegram

  { marks: ["://"], after: /[^\s:/?#\\'"`;|&<>(){}]{0,100}:(?!\d+[?#])([^\s/\\'"`]{1,500})@/ },
  { before: /\b\w{1,80}:([^\s:'"`]{1,200})/, marks: ["@tcp"], after: /\(/ }, // MySQL in Go
  { marks: [":thin:"], after: /\w{1,80}\/([^\s@]{1,200})@/ }, // Oracle
  // Calls that take a password by its place.
  {
    marks: ["getConnection", "mysqli", "mysqli_connect", "PDO"],
    after: /\((?:(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'|[$\w.]{1,80}), ?){2}["']([^"'\n]{1,200})["']/,
  },
  { marks: ["bcrypt.hash", "password_hash", "Hash::make"], after: /\w{0,4}\(b?["']([^"'\n]{1,200})["']/ },
  {
    before: /\b(?:[Uu]se|[Tt]ry|with) (?=\S{0,99}[\d!])(\S{6,99})/,
    marks: [" as "],
    after: /(?:\w+ ){0,2}password\b(?! hash)/,
  },
  { marks: ["://"], after: /((?=[\w-]{0,40}\d)[\w-]{20,200})@/ },
  { before: /[?&](?:key|sig|[\w-]{0,12}signature)/, marks: ["="], after: /([\w%.~+/=-]{16,})/, flags: "i" },
  { before: /\b/, marks: ["vault login "], after: /((?=[\w.]{0,40}\d)[\w.]{16,})/ },
  { before: /\b/, marks: ["Bearer "], after: /((?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{16,})/ },
  {
    marks: ["hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/"],
    after: /([\w/-]{16,})/,
  },
  {
    marks: ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"],
    after: /(?:\s|\\[rn]){1,20}((?:(?:\s|\\[rn]){0,20}(?=[a-z\d+/]{0,76}[A-Z=])[A-Za-z\d+/=]+(?=[\s\\'"-]|$)){1,200})/,
  },
];

export function findTokens(text: string): Span[] {
  const possible = SHAPES.filter(({ marks }) => marks.some((mark) => text.includes(mark)));
  return possible.flatMap(({ before, marks, after, flags = "" }) => {
    const anyMark = marks.join("|").replaceAll(".", "\\.");
    const pattern = new RegExp(`${before?.source ?? ""}(?:${anyMark})${after.source}`, `dg${flags}`);
    return Array.from(text.matchAll(pattern), ({ indices }) => {
      const [start, end] = indices?.[1] ?? indices?.[0] ?? [0, 0];
      return { start, end };
    });
  });
}
