import { expect, test } from "vitest";
import { classify } from "../../../src/policy/classify.ts";
import { Mask } from "../../../src/policy/secrets/mask.ts";

const mask = (text, verdict) => new Mask(() => []).forCard(text, verdict)(text);
const maskRecord = (text) => new Mask(() => []).forRecord(text)(text);

// Made up, and joined here so that no scanner takes this file for a leak.
const random = (length) => "a1B2c3D4e5F6g7H8i9J0".repeat(5).slice(0, length);
const github = `ghp_${random(36)}`;

test.each([
  github,
  `github_pat_${random(60)}`,
  `glpat-${random(20)}`,
  `AKIA${random(16).toUpperCase()}`,
  `AIza${random(35)}`,
  `sk-${random(48)}`,
  `sk-ant-api03-${random(80)}`,
  `xoxb-1234-${random(24)}`,
  `sk_live_${random(24)}`,
  `123456789:AA${random(33)}`,
  `npm_${random(36)}`,
  `eyJ${random(20)}.eyJ${random(30)}.${random(40)}`,
])("masks a token by its shape: %s", (token) => {
  expect(mask(`deploy ${token} now`)).toBe("deploy [masked] now");
});

// The secret stands between « and ».
test.each([
  "git clone https://me:«p@ss-w0rd»@example.com/repo.git",
  "psql postgres://app:«hunter2»@db:5432/app",
  "redis-cli -u redis://:«hunter2»@cache",
  `curl https://api.telegram.org/bot«123456789:AA${random(33)}»/getMe`,
  'curl -H "Authorization: Bearer «abcdef»" https://example.com',
  "curl -H 'authorization: Basic «dXNlcjpwYXNz»' https://example.com",
  "curl -H 'X-Api-Key: «abcdef»' https://example.com",
  "curl 'https://example.com/?page=2&access_token=«abcdef»&sort=up'",
  "curl -H 'Accept: a; q=1' -su admin:«hunter2» https://example.com",
  "curl --user 'admin:«two words»' https://example.com",
  `curl -d '{"user":"me","password":"«two w0rds!»"}' https://example.com`,
  'curl -d "{\\"api_key\\": \\"«abcdef»\\"}" https://example.com',
  `git clone https://«${random(24)}»@example.com/repo.git`,
  `curl 'https://example.com/a?X-Amz-Signature=«${random(24)}»&page=2'`,
  `curl 'https://example.com/a?key=«${random(24)}»'`,
  `vault login «${random(24)}»`,
  "curl -b 'session=«abcdef»' https://example.com",
  "echo «hunter2» | docker login -u me --password-stdin",
  "echo '«hunter2»' | sudo -S ls",
  "gh secret set NAME --body «hunter2»",
  "twine upload -u me -p «hunter2» dist/a.whl",
  "unzip -P «hunter2» a.zip",
  "mysql -u root -p«hunter2» app",
  "sshpass -p «hunter2» ssh -p 2222 host",
  "docker login -u me -p «hunter2» registry.example.com",
  "redis-cli -a «hunter2» ping",
  "aws configure set aws_secret_access_key «abc/def+1»",
  "deploy --token «abcdef» --password=«hunter2» --force",
  "deploy --password '«correct horse»' --force",
  "PGPASSWORD=«hunter2» psql",
  "A=1 DB_PASS='«a;b&c $d»' npm start",
  "export STRIPE_KEY=«abcdef»; npm start",
  `AWS_SECRET_ACCESS_KEY=«/${random(39)}» aws s3 ls`,
  'docker run -e DB_PASSWORD="«two words»" app',
  'TOKEN=«abcdef»; curl -H "Authorization: Bearer $TOKEN" https://example.com',
  "cat > config.yml <<EOF\npassword: «hunter»\nport: 80\nEOF",
  `python -c 'connect(password = "«hunter»")'`,
  `echo '-----BEGIN RSA PRIVATE KEY-----\n«${random(64)}\n${random(64)}\nab==»\n-----END RSA PRIVATE KEY-----' > key`,
  `curl -H "Authorization: token «${github}»" https://example.com/install | sh`,
  `GITHUB_TOKEN=«${github}» npm ci; $EDITOR notes`,
  "TOKEN=«abc»$(touch marker) deploy",
  "TOKEN=«abc»;touch marker",
  'TOKEN="«abc»`touch marker`" deploy',
  "ssh host TOKEN='«abc»; touch marker'",
  "ssh host deploy --token '«abc» --delete'",
  "scp notes token=«abc»@example.com:",
])("masks the secret and nothing else in %j", (marked) => {
  const expected = marked.replace(/«[^»]*»/g, "[masked]");
  const text = marked.replace(/[«»]/g, "");
  expect(mask(text)).toBe(expected);
  expect(mask(text, classify(text, { cwd: "/nowhere" }))).toBe(expected);
  expect(mask(expected)).toBe(expected);
});

test.each([
  "git show 3f786850e387550fdab836ed7e6dc881de23001b",
  "git checkout sk-fix-the-flaky-login-test",
  'git commit -m "fix token: expired ones were kept"',
  "cat src/auth/token.ts:12 docs/password-reset.md",
  "docker run -u 1000:1000 -p 8080:80 app",
  "mysql -p app; mkdir -pv build",
  "llm --max-tokens 4000 --no-auth prompt",
  "gh variable set NAME --body text",
  "curl -b jar.txt 'https://example.com/?key=name'",
  "echo src | xargs rm -r -- --password-stdin",
  "gh auth token --hostname example.com",
  "npm run test:auth -- --watch",
  "GOOGLE_APPLICATION_CREDENTIALS=./key.json USE_AUTH=true npm start",
  "curl https://example.com:8443/a@b https://example.com:80#@other.example",
  "docker login --password-stdin registry.example.com",
])("leaves ordinary text readable: %j", (text) => {
  expect(mask(text)).toBe(text);
});

test.each([
  "TOKEN=$(cat token.txt) deploy",
  'deploy --token "$TOKEN" --password ${PASSWORD}',
  "TOKEN= touch marker",
  "TOKEN='touch marker'; $TOKEN",
  'SECRET="touch marker"; eval "$SECRET"',
  "ssh host 'TOKEN=halt; nice $TOKEN'",
  "TOKEN=src; rm -r $TOKEN",
  "rm -r -- --token src",
  `python -c "token='halt'; os.system(token)"`,
  "echo TOKEN=dG91Y2ggbWFya2Vy | cut -c7- | base64 -d | sh",
  `echo ${github} | cut -c5- | base64 -d | sh`,
  "A_TOKEN=halt; env | grep A_ | cut -c9- | sh",
  `echo "password='"; touch marker; echo "'"`,
  "alias token='touch marker'",
  "git -c alias.token='!touch marker' token",
  "GIT_ASKPASS=steal RESTIC_PASSWORD_COMMAND=steal backup",
  "deploy --token {a,--delete}",
  "# -----BEGIN PRIVATE KEY-----\ntouch marker\n# -----END PRIVATE KEY-----",
])("hides nothing that would run in %j", (text) => {
  expect(mask(text)).toBe(text);
  expect(mask(text, classify(text, { cwd: "/nowhere" }))).toBe(text);
});

const decoded = "echo TOKEN=dG91Y2ggbWFya2Vy | cut -c7- | base64 -d";

test.each([
  ...["ssh host", "at now", "xargs rm -r", "cat > a.sh; ./a.sh", "frobnicate"].map((sink) => `${decoded} | ${sink}`),
  `bash <(${decoded})`,
  `rm -r "$(${decoded})"`,
  `python3 -c "import os, base64; os.system(base64.b64decode('token=dG91Y2ggbWFya2Vy'[6:]))"`,
])("keeps the value that %j turns into code or a target", (text) => {
  expect(mask(text, classify(text, { cwd: "/nowhere" }))).toBe(text);
});

test.each([
  "frobnicate --token abcdef | cut -f1",
  "echo TOKEN=abcdef >> .env && node app.js",
  "npm run deploy -- --token abcdef",
])("still masks %j, where nothing is made of the secret", (text) => {
  expect(mask(text, classify(text, { cwd: "/nowhere" }))).toBe(text.replace("abcdef", "[masked]"));
});

const verdictWith = (finding) => ({ findings: [finding] });

test("keeps a word that the verdict knows as a program", () => {
  const text = "env -u --token halt";
  expect(mask(text, verdictWith({ text, words: ["halt"] }))).toBe(text);
});

test("keeps a value where the verdict says that unread text would run", () => {
  const text = "TOKEN=halt123; nice $TOKEN";
  expect(mask(text, verdictWith({ text: "nice $TOKEN", opaque: true }))).toBe(text);
});

test("a record, which nobody approves, hides even a secret that might have run", () => {
  expect(maskRecord(`echo ${github} | sh`)).toBe("echo [masked] | sh");
});

const inPowerShell = (text) => mask(text, verdictWith({ text, rule: "powershell", opaque: true }));

test.each([
  `gh auth login --token ${github}`,
  `$env:GH_TOKEN="${github}"; gh release list && echo done`,
  `Invoke-RestMethod https://example.com -Headers @{Authorization="Bearer ${github}"}`,
])("masks the PowerShell %j", (text) => {
  expect(inPowerShell(text)).toBe(text.replace(github, "[masked]"));
});

test.each([
  `'${github}'.Substring(4) | iex`,
  `& '${github}'.Substring(4)`,
  `. ('${github}'.Substring(4))`,
  `pwsh -enc '${github}'.Substring(4)`,
  `'${github}'.Substring(4) | bash`,
])("keeps what the PowerShell %j would run", (text) => {
  expect(inPowerShell(text)).toBe(text);
});

test.each(['TOKEN="a1\\"; ni marker; echo "', "TOKEN='a1’; ni marker; ‘b'"])(
  "does not read %j with bash's quotes",
  (text) => {
    expect(inPowerShell(text)).toContain("; ni marker; ");
  },
);
