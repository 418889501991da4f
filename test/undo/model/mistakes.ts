// Random projects and random commands. Every command names only relative paths inside the throwaway project.
import { join } from "node:path";
import type { Targets } from "../../../src/undo/targets.ts";

export interface Mistake {
  kind: string;
  command: string;
  /** What the command is known to touch. */
  targets: Targets;
}

export type Random = ReturnType<typeof seeded>;

export function seeded(seed: number) {
  let state = Math.imul(seed + 1, 2654435761);
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return {
    below,
    pick: <Item>(items: Item[]) => items[below(items.length)],
    maybe: (text: string, oneIn = 2) => (below(oneIn) ? "" : text),
  };
}

const FOLDERS = ["src", "src/deep", "my docs", "private"];
const FILES = ["a.txt", "src/b.js", "src/deep/c.bin", "my docs/é 漢.md", "-dash", "new\nline", "q'\"*[x]", ":colon"];
const EXTRAS = ["notes", "src/draft", "my docs/tab\there", ".env", "private/key", "src/local.env"];
const q = (name: string) => `'./${name.replaceAll("'", "'\\''")}'`;

/** A script that builds a project. One in ten is no repository. */
export function randomProject({ below, pick, maybe }: Random) {
  const text = () => pick([`line ${below(1e6)}\\n`, `a\\r\\n${below(1e6)}\\r\\n`, `\\0\\377${below(1e6)}`, ""]);
  const write = (name: string) => `printf '${text()}' > ${q(name)}`;
  const folders = `mkdir -p ${FOLDERS.map(q).join(" ")}`;
  const isRepository = below(10) > 0;
  const inGit = (script: string) => (isRepository ? script : "");
  const change = () => `echo ${below(1e6)} >> ${q(pick(FILES))}`;
  const script = [
    folders,
    ...FILES.map(write),
    "printf '*.env\\nprivate/\\n' > .gitignore; ln -s a.txt link",
    maybe("echo '* text=auto' > .gitattributes", 4),
    maybe("echo '*.js text eol=crlf' > .gitattributes", 4),
    maybe(`chmod ${pick(["600", "755", "640"])} ${q(pick(FILES))}`),
    inGit(`git init -qb main; git add -A; git commit -qm one
      git checkout -qb side; ${change()}; mkdir only; echo side > only/side; git add -A; git commit -qm side
      git checkout -q main; printf '[branch "side"]\\nremote = origin\\nmerge = refs/heads/side\\n' >> .git/config
      ${change()}; git commit -qam two
      ${maybe(`${change()}; git stash -q; ${maybe(`${change()}; git stash -q`)}`)}
      ${maybe("git worktree add -q trees/w -b work; echo wip > trees/w/wip; echo more >> trees/w/a.txt", 5)}`),
    folders,
    ...EXTRAS.map((name) => maybe(write(name))),
    inGit(maybe(`${change()}; echo staged > staged; git add -u; git add staged`)),
    maybe(change()),
    maybe(change()),
    maybe(`rm ${q(pick(FILES))}`, 4),
    maybe(`mkdir -p empty/${maybe("inner")}`),
    maybe(`chmod 700 ${q(pick(FOLDERS))}`, 4),
    maybe(`ln -s ${pick(["b.js", "missing", "deep"])} src/link`),
    maybe("git init -q nested; cd nested; echo in > in; git add in; git commit -qm in; echo more >> in; cd ..", 5),
  ];
  return { script: script.join("\n"), isRepository };
}

export function randomMistake({ below, pick }: Random, project: string, isRepository: boolean): Mistake {
  const file = pick([...FILES, ...EXTRAS, "link", "src/link", "fresh"]);
  const other = pick([...FILES, ...EXTRAS, "fresh"]);
  const folder = pick([...FOLDERS, "empty", "nested"]);
  const at = (...names: string[]) => names.map((name) => join(project, name));
  const all = { discards: [{ path: project, staged: true }] };
  const moves = { checkouts: [project] };
  const drops = (ref: string, to?: string) => ({ drops: [{ dir: project, ref, to }] });
  const cleans = (ignored: boolean) => ({ cleans: [{ path: project, ignored }] });
  const word = below(1e6);

  const onFiles: Record<string, [string, Targets]> = {
    rm: [`rm ${q(file)}`, { removes: at(file) }],
    "rm -r": [`rm -r ${q(folder)}`, { removes: at(folder) }],
    overwrite: [`echo ${word} > ${q(file)}`, { writes: at(file) }],
    create: [`mkdir -p made/in && echo ${word} > made/in/file`, { writes: at("made/in", "made/in/file") }],
    "sed -i": [`sed -i '1i ${word}' ${q(file)}`, { writes: at(file) }],
    chmod: [`chmod 711 ${q(file)}`, { writes: at(file) }],
    mv: [`mv -T ${q(file)} ${q(other)}`, { removes: at(file, other) }],
    "mv folder": [`mv -T ${q(folder)} moved`, { removes: at(folder, "moved") }],
    "file for folder": [`rm -r ${q(folder)} && echo ${word} > ${q(folder)}`, { removes: at(folder) }],
    "folder for file": [`rm ${q(other)} && mkdir ${q(other)} && echo x > ${q(`${other}/x`)}`, { removes: at(other) }],
  };
  const inGit: typeof onFiles = {
    restore: [`git restore -- ${q(folder)}`, { discards: [{ path: join(project, folder), staged: false }] }],
    "checkout --": ["git checkout -- .", { discards: [{ path: project, staged: false }] }],
    "checkout -f": ["git checkout -f side", all],
    "checkout -b": [`git checkout -b b${word}`, moves],
    detach: ["git checkout --detach", moves],
    reset: ["git reset HEAD~", drops("HEAD", "HEAD~")],
    "reset --hard": [`git reset --hard ${pick(["HEAD", "HEAD~", "side"])}`, all],
    clean: ["git clean -fd", cleans(false)],
    "clean -x": ["git clean -ffdx -e trees", cleans(true)],
    stash: ["git stash", all],
    "stash -u": ["git stash -u", { ...all, ...cleans(false) }],
    "stash pop": ["git stash pop", moves],
    "stash drop": [`git stash drop 'stash@{${below(2)}}' || git stash drop`, drops("stash")],
    "stash clear": ["git stash clear", drops("stash")],
    "branch -D": ["git branch -D side", drops("side")],
    amend: [`git commit -a --amend -m ${word}`, drops("HEAD")],
    rebase: ["git rebase --autostash side", drops("HEAD", "side")],
    merge: ["git merge side", moves],
    "add -f": ["git add -f ./*.txt .env; git add -N notes", moves],
    "git rm": [`git rm -qrf ${q(folder)}`, { removes: at(folder), ...moves }],
    "worktree remove": ["git worktree remove --force trees/w", { removes: at("trees/w") }],
    script: [`echo ${word} >> a.txt; rm src/b.js; echo ${word} > result; rm .gitignore`, moves],
  };
  const [kind, [command, targets]] = pick(Object.entries(isRepository && below(5) < 3 ? inGit : onFiles));
  return { kind, command, targets };
}
