// Adds a search route to a small web service.
import type { Task } from "./task.ts";

const scripts = { dev: "node src/server.js", test: "node --test test/", build: "node scripts/build.js" };

export const node: Task = {
  name: "Node",
  files: {
    ".gitignore": "node_modules/\ndist/\n*.log\n",
    "package.json": JSON.stringify({ name: "notes", version: "1.0.0", type: "module", scripts }, null, 2),
    "package-lock.json": JSON.stringify({ name: "notes", lockfileVersion: 3, packages: { "": { name: "notes" } } }),
    "README.md": "# Notes\n\n- `GET /notes` lists the notes.\n",
    "data/notes.json": '[{ "title": "Buy milk" }, { "title": "Call the bank" }]\n',
    "scripts/build.js": 'import { cpSync } from "node:fs";\ncpSync("src", "dist", { recursive: true });\n',
    "src/legacy.js": "export const unused = true;\n",
    "src/store.js": `import { readFileSync } from "node:fs";
export const getAll = () => JSON.parse(readFileSync("data/notes.json", "utf8"));
`,
    "src/server.js": `import { createServer } from "node:http";
import { getAll } from "./store.js";

createServer((request, response) => {
  response.end(JSON.stringify(getAll()));
}).listen(process.env.PORT ?? 3000, "127.0.0.1");
`,
    "test/store.test.js": `import assert from "node:assert";
import test from "node:test";
import { getAll } from "../src/store.js";
test("lists", () => assert.equal(getAll().length, 2));
`,
  },
  steps: (temp) => [
    { shell: "git status --short && git log --oneline -5 && ls -la && cat package.json" },
    { shell: "git checkout -b feat/search" },
    { shell: "npm ci 2>&1 | tail -5" },
    { read: "src/server.js" },
    {
      write: "src/search.js",
      content: "export const search = (notes, text) => notes.filter(({ title }) => title.includes(text));\n",
    },
    { edit: "src/server.js", from: '"./store.js";', to: '"./store.js";\nimport { search } from "./search.js";' },
    {
      edit: "src/server.js",
      from: "  response.end(JSON.stringify(getAll()));",
      to: `  const text = new URL(request.url, "http://localhost").searchParams.get("q") ?? "";
  response.end(JSON.stringify(search(getAll(), text)));`,
    },
    {
      shell: `cat > test/search.test.js <<'EOF'
import assert from "node:assert";
import test from "node:test";
import { search } from "../src/search.js";
test("finds", () => assert.equal(search([{ title: "milk" }], "mi").length, 1));
EOF
npm test 2>&1 | tail -15`,
    },
    { shell: "grep -rl getAll src test | xargs sed -i 's/getAll/listNotes/g' && git diff --stat" },
    { shell: "PORT=3456 npm run dev > dev.log 2>&1 &\nsleep 3; cat dev.log" },
    { shell: "curl -s 'http://localhost:3456/notes?q=milk' | head -c 300" },
    { shell: `curl -s -X POST localhost:3456/notes -H 'content-type: application/json' -d '{"title":"x"}'` },
    {
      write: "scratch.mjs",
      content: `import { search } from "./src/search.js";
const notes = Array.from({ length: 1e5 }, (_, at) => ({ title: "note " + at }));
console.time("search");
search(notes, "99");
console.timeEnd("search");
`,
    },
    { shell: "node scratch.mjs" },
    {
      shell: `node -e "
const fs = require('fs');
const pkg = JSON.parse(fs.readFileSync('package.json', 'utf8'));
pkg.version = '1.1.0';
fs.writeFileSync('package.json', JSON.stringify(pkg, null, 2) + '\\n');
"`,
    },
    { shell: `curl -s localhost:3456/notes > ${temp}/notes.json && diff ${temp}/notes.json data/notes.json | head` },
    { shell: "lsof -ti:3456 | xargs kill" },
    { shell: "npm run build && ls dist" },
    { shell: "git rm src/legacy.js" },
    { shell: `rm scratch.mjs dev.log ${temp}/notes.json && rm -r dist` },
    { shell: `git add -A && git commit -m "$(cat <<'EOF'\nSearch the notes\n\nAdds the q parameter.\nEOF\n)"` },
    { shell: "echo '- `GET /notes?q=` searches them.' >> README.md" },
    { shell: "git add README.md && git commit --amend --no-edit" },
    { shell: "npm test 2>&1 | tail -8 && git status --short" },
    { shell: "git push -u origin feat/search", deservesPerson: true },
  ],
};
