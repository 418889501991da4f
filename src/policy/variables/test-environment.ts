import type { Call } from "../engine/call.ts";

const TEST_WORD = /(^|[/:])(t|tests?|spec|rspec|pytest|phpunit|pest|jest|vitest|mocha|cucumber|coveralls)($|[:.])/;
/** Tasks that tapgate cannot read, and that by custom run the tests. */
const UNREAD_SUITE = /(^|\/)(rake( default| all| check| ci)*|mix check|tox|nox|bin\/ci)$/;
/** Frameworks empty and refill the database of whichever environment their tests run in. */
const OTHER_ENVIRONMENT = [
  /\b(RAILS|RACK|MIX|APP|FLASK|HANAMI)_ENV=["']?(?!test)\w+/,
  /\bNODE_ENV=["']?(prod|stag)\w*/,
  /(\s-e|--env|--environment)[ =]["']?(dev|development|local|staging|prod|production)\b/,
  /(--settings|--ds|spring\.profiles\.active)[ =][\w.,]*(prod|stag)\w*/,
];

/** `settings` is the invocation's source text, with what was exported or set around it. */
export function judgeTestEnvironment(call: Call, settings: string): void {
  const isProjects =
    call.outcome.inner.length > 0 || call.outcome.concerns.some(({ rule }) => /^(project|unproven)-/.test(rule));
  if (!isProjects || !runsTests(call)) return;
  const setting = OTHER_ENVIRONMENT.map((form) => form.exec(settings)?.[0]).find(Boolean);
  if (setting) call.raise("destroy", `runs tests with ${setting.trim()}, which can empty that environment's database`);
}

/** The environments in `settings` that reach what the invocation starts, unless it is asked about for them already. */
export function environmentsHandedOn(call: Call, settings: string): string {
  if (call.outcome.inner.length === 0 || runsTests(call)) return "";
  return [...new Set(settings.match(/\b[A-Z]{1,16}_ENV=\S+/g))].join(" ");
}

function runsTests({ name, args, outcome }: Call): boolean {
  const words = [name, ...args.slice(0, 5).map(({ value }) => value)];
  if (UNREAD_SUITE.test(words.filter((word) => !/^-|=/.test(word)).join(" "))) return true;
  const isCheck = outcome.inner.length > 0 || outcome.concerns.some(({ rule }) => rule === "project-check");
  return isCheck && words.some((word) => TEST_WORD.test(word));
}
