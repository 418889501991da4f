// Random projects and random commands. Every command names only relative paths inside the throwaway project.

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

export function randomMistake({ below, pick }: Random, isRepository: boolean) {
  const file = pick([...FILES, ...EXTRAS, "link", "src/link", "fresh"]);
  const other = pick([...FILES, ...EXTRAS, "fresh"]);
  const folder = pick([...FOLDERS, "empty", "nested"]);
  const word = below(1e6);

  const onFiles = {
    rm: `rm ${q(file)}`,
    "rm -r": `rm -r ${q(folder)}`,
    "rm glob": "rm src/*",
    find: `find . -name '${pick(["*.env", "draft", "*.js"])}' ${pick(["-delete", "-exec rm {} +"])}`,
    overwrite: `echo ${word} > ${q(file)}`,
    append: `echo ${word} | tee -a ${q(file)}`,
    create: `mkdir -p made/in && echo ${word} > made/in/file`,
    "sed -i": `sed -i '1i ${word}' ${q(file)}`,
    chmod: `chmod 711 ${q(file)}`,
    cp: `cp ${q(file)} ${q(other)}`,
    mv: `mv -T ${q(file)} ${q(other)}`,
    "mv into": `mv ${q(file)} ${q(folder)}`,
    "mv folder": `mv -T ${q(folder)} moved`,
    "file for folder": `rm -r ${q(folder)} && echo ${word} > ${q(folder)}`,
    "folder for file": `rm ${q(other)} && mkdir ${q(other)} && echo x > ${q(`${other}/x`)}`,
  };
  const inGit = {
    restore: `git restore ${pick(["", "-SW", "-s side"])} -- ${q(folder)}`,
    "checkout --": `git checkout ${pick(["", "side"])} -- .`,
    "checkout -f": "git checkout -f side",
    "checkout -b": `git checkout -b b${word}`,
    detach: "git checkout --detach",
    reset: "git reset HEAD~",
    "reset --hard": `git reset --hard ${pick(["HEAD", "HEAD~", "side"])}`,
    clean: "git clean -fd",
    "clean -x": "git clean -ffdx -e trees",
    stash: "git stash",
    "stash -u": `git stash ${pick(["-u", "push -a"])}`,
    "stash pop": "git stash pop",
    "stash drop": `git stash drop 'stash@{${below(2)}}' || git stash drop`,
    "stash clear": "git stash clear",
    "branch -D": "git branch -D side",
    amend: `git commit -a --amend -m ${word}`,
    rebase: "git rebase --autostash side",
    merge: "git merge side",
    "add -f": "git add -f ./*.txt .env; git add -N notes",
    "git rm": `git rm -qrf ${q(folder)}`,
    "worktree remove": `git worktree remove --force trees/w${pick(["", " && git branch -D work"])}`,
    "unread code": `perl -e 'unlink "src/b.js", ".gitignore"; open F, ">result"; open F, ">>a.txt"; print F ${word}'`,
  };
  const [kind, command] = pick(Object.entries(isRepository && below(5) < 3 ? inGit : onFiles));
  return { kind, command };
}
