import { describe, expect, test } from "vitest";
import { covering } from "../../src/service/grants/terms.ts";
import { repository } from "../support/repository.ts";
import { judge } from "./judge.ts";

const decisionOf = (pattern, command, place = {}) => judge(command, { allow: [pattern], ...place }).decision;

describe("a wildcard in allow", () => {
  test.each([
    ["Bash(git:*)", "git tag v1", "git reset --hard"],
    ["Bash(git:*)", "git commit --amend -m a", "git push --force origin topic"],
    ["git *", "git checkout -b topic", "git checkout -- ."],
    ["git *", "git stash", "git stash drop"],
    ["git *", "git -c color.ui=false fetch", "git -c alias.x='!frob' x"],
    ["git *", "git difftool", "git --config-env=alias.x=A x"],
    ["git *", "git clone https://a.example/b vendor/b", "git clone https://a.example/b /srv/b"],
    ["git *", "git fetch a", "git fetch --upload-pack=frob a"],
    ["git -c http.sslVerify=false *", "git -c http.sslVerify=false fetch", "git -c http.sslVerify=false -c a.b=c x"],
    ["rg --pre *", "rg --pre frob a src", "rg --pre frob --hostname-bin frob a src"],
    ["python3 *", "python3 -m frob", "python3 -m twine upload a"],
    ["ssh *", "ssh prod python3 app.py", `ssh prod "python3 -c 'import os; os.system(a)'"`],
    ["ssh *", "ssh -p 2222 prod ls", "ssh -o ProxyCommand=frob prod ls"],
    ["ssh *", "ssh prod", "ssh prod < setup.sh"],
    ["rsync *", "rsync -e 'ssh -p 2222' a web:b", "rsync -e frob a web:b"],
    ["tar *", "tar czf a.tgz -C /srv b", "tar xf a.tar -C /srv"],
    ["tar *", "tar -xf a.tar", "tar -xf a.tar --to-command=frob"],
    ["terraform apply *", "terraform apply -auto-approve", "terraform apply -destroy"],
    ["aws s3 sync *", "aws s3 sync dist s3://a", "aws s3 sync dist s3://a --delete"],
    ["find *", "find . -name '*.ts' -fls out", "find . -name '*.ts' -exec frob {} +"],
    ["git push *", "git push origin topic", "git push origin main"],
    ["git push *", "git push -n origin main", "git push origin :topic"],
    ["git push origin main", "git push origin main", "git push origin main --force"],
    ["git push origin main *", "git push origin main -q", "git push origin main release"],
    ["git push --force *", "git push --force origin topic", "git push --force origin main"],
    ["git reset --hard *", "git reset --hard HEAD~1", "git clean -fd"],
    ["git checkout -- *", "git checkout -- a b", "git checkout -f"],
    ["Bash(ssh:*)", "ssh prod uptime", 'ssh prod "sudo rm -rf /var/lib/db"'],
    ["ssh *", "ssh prod 'cd app && npm test'", "ssh prod sudo reboot"],
    ["ssh prod *", "ssh prod frob", "ssh prod systemctl stop db"],
    ["ssh prod", "ssh prod <<E\nls\nE", "ssh prod <<E\nrm -r /srv\nE"],
    ["ssh prod sudo ls *", "ssh prod sudo ls /root", "ssh prod sudo ls '/; sudo reboot'"],
    ["Bash(find:*)", "find . -name a -fls out", "find . -name '*.ts' -delete"],
    ["find * -delete", "find src -name a -delete", "find /srv -name a -delete"],
    ["docker *", "docker compose up -d", "docker volume rm data"],
    ["docker compose *", "docker compose down", "docker compose down -v"],
    ["docker volume rm *", "docker volume rm a b", "docker volume prune"],
    ["npm *", "npm install left-pad", "npm publish"],
    ["npm publish *", "npm publish --tag next", "npm unpublish a"],
    ["Bash(npm p*)", "npm prune", "npm publish"],
    ["Bash(rails db:*)", "rails db:migrate", "rails db:drop"],
    ["rm *", "rm a.txt", "rm ~/notes.txt"],
    ["rm -r *", "rm -r src lib", "rm -r src /srv/data"],
    ["cp * ~/backup/", "cp a b ~/backup/", "cp a ~/other/"],
    ["tee /etc/motd *", "tee /etc/motd a", "tee /etc/motd /etc/hosts"],
    ["Bash(touch /srv/app/*)", "touch /srv/app/a", "touch /srv/app/a /srv/b"],
    ["psql *", "psql -c 'select 1 from a'", "psql -c 'drop table a'"],
    ["dropdb *", "dropdb shop", "pg_restore a"],
    ["vercel *", "vercel ls", "vercel --prod"],
    ["npx vercel *", "npx vercel ls", "npx vercel deploy"],
    ["npx vercel deploy *", "npx vercel deploy --prod", "npx vercel rm a"],
    ["rsync *", "rsync -a a/ web:b/", "rsync -a --delete a/ web:b/"],
    ["aws *", "aws s3 ls", "aws lambda update-function-code --function-name a"],
    ["frob *", "frob sync", "frob deploy"],
    ["frob deploy *", "frob deploy web", "frob destroy"],
    ["uv run *", "uv run frob", "uv run twine upload a"],
    ["python3 -c *", "python3 -c 'import os; os.system(\"id\")'", "python3 -c 1 > /etc/a"],
    ["*", "frob", "terraform destroy"],
  ])("%s lifts %j and not %j", (pattern, ordinary, grave) => {
    expect([decisionOf(pattern, ordinary), decisionOf(pattern, grave)]).toEqual(["allow", "ask"]);
  });

  test("goes by the branch that a push would reach", () => {
    const { cwd, userHome, git } = repository();
    const decisions = (pattern, ...commands) => commands.map((each) => decisionOf(pattern, each, { cwd, userHome }));
    git("remote", "add", "origin", "https://example.com/shop.git");
    git("switch", "--quiet", "--create", "main");
    expect(decisions("git push *", "git push", "git push origin HEAD", "git push --all")).not.toContain("allow");
    expect(decisions("git push", "git push")).toEqual(["ask"]);
    expect(decisions("git push origin main", "git push origin main")).toEqual(["allow"]);
    expect(decisions("git *", "git switch -c new && git push -u origin HEAD")).toEqual(["allow"]);
    git("switch", "--quiet", "--create", "topic");
    expect(decisions("git *", "git push", "git switch main && git push")).toEqual(["allow", "ask"]);
  });

  test("reaches the harm in a script only by naming that script", () => {
    const scripts = { ship: "git push --force origin main", docs: "frob" };
    const { cwd, userHome } = repository({ committed: { "package.json": JSON.stringify({ scripts }) } });
    expect(decisionOf("npm run *", "npm run docs", { cwd, userHome })).toBe("allow");
    expect(decisionOf("npm run *", "npm run ship", { cwd, userHome })).toBe("ask");
    expect(decisionOf("git *", "npm run ship", { cwd, userHome })).toBe("ask");
    expect(decisionOf("npm run ship *", "npm run ship", { cwd, userHome })).toBe("allow");
  });
});

test.each([
  ["git push *", "git push origin topic", true],
  ["git push *", "git push origin main", false],
  ["git push origin main", "git push origin main", true],
  ["git *", "git reset --hard", false],
  ["git reset --hard", "git reset --hard", true],
])("the stored grant %s covers %s: %s", (pattern, command, isCovered) => {
  const parts = judge(command).findings;
  expect(covering(parts[0], { parts }, [{ pattern, risk: "high" }]) !== undefined).toBe(isCovered);
});

test.each([
  ["git push –force", "git push --force"],
  ["git push —force", "git push origin --force"],
  ["git push -–force‑with‑lease", "git push --force-with-lease"],
  ["git clean –f –quiet", "git clean -f --quiet"],
  ["git\u00A0push\u202F*", "git push"],
  ["\uFEFFgit\u200B pu\u00ADsh\u2060", "git push"],
  ["psql -c “drop table a”", "psql -c 'drop table a'"],
  ["psql -c ‘drop table a’", "psql -c 'drop table a'"],
  ["“git push”", "git push"],
  ["\u200BBash(git push –force:*)", "git push --force"],
  ["echo “a”", "echo “a”"],
])("the pasted rule %j matches %j", (pattern, command) => {
  expect(judge(command, { deny: [pattern] }).rule).toBe("user-deny");
  expect(judge("git status", { deny: [pattern] }).decision).toBe("allow");
});

test("a pasted allow rule works like a clean one, and no wider", () => {
  expect(decisionOf("frob\u00A0–all “a b”", "frob --all 'a b'")).toBe("allow");
  expect(decisionOf("Bash(*)\u200B", "frob")).toBe("ask");
});
