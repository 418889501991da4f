// Teaches a small server to count words.
import type { Task } from "./task.ts";

export const c: Task = {
  name: "C and Make",
  files: {
    ".gitignore": "build/\n*.o\n",
    Makefile: `build/countd: src/main.c src/count.c
\tmkdir -p build
\t$(CC) $(CFLAGS) -o $@ $^

test:
\tmkdir -p build
\t$(CC) -Isrc -o build/test tests/test_count.c src/count.c
\t./build/test

clean:
\t$(RM) build/countd build/test
`,
    "src/count.h": "int count_bytes(const char *text);\n",
    "src/count.c": "#include <string.h>\n\nint count_bytes(const char *text) { return strlen(text); }\n",
    "src/main.c": `#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "count.h"

int main(int argc, char **argv) {
  struct sockaddr_in address = {AF_INET, htons(atoi(argv[1])), {htonl(INADDR_LOOPBACK)}};
  int server = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(server, (void *)&address, sizeof address) || listen(server, 1)) return 1;
  for (;;) {
    char text[4096] = "";
    int client = accept(server, 0, 0);
    read(client, text, sizeof text - 1);
    dprintf(client, "HTTP/1.0 200 OK\\r\\n\\r\\n%d\\n", count_bytes(text));
    close(client);
  }
}
`,
    "tests/test_count.c": '#include "count.h"\n\nint main(void) { return count_bytes("ab") != 2; }\n',
  },
  steps: (temp) => [
    { shell: "ls -R . | head -30 && cat Makefile && grep -rn count_bytes src tests" },
    { shell: "git checkout -b count-words" },
    { shell: "make 2>&1 | tail" },
    {
      shell: `cat >> src/count.c <<'EOF'

int count_words(const char *text) {
  int words = 0;
  for (; *(text += strspn(text, " \\r\\n")); text += strcspn(text, " \\r\\n")) words++;
  return words;
}
EOF
echo 'int count_words(const char *text);' >> src/count.h`,
    },
    { read: "src/main.c" },
    { edit: "src/main.c", from: "count_bytes(text)", to: "count_words(text)" },
    {
      shell: `cat > ${temp}/try.c <<'EOF'
#include <stdio.h>
#include "count.h"
int main(void) { printf("%d\\n", count_words("  two words ")); }
EOF
gcc -Wall -Isrc -o ${temp}/try ${temp}/try.c src/count.c && ${temp}/try`,
    },
    { read: "tests/test_count.c" },
    { edit: "tests/test_count.c", from: "!= 2;", to: '!= 2 || count_words("a b c") != 3;' },
    { shell: "make test" },
    { shell: "make clean && make CFLAGS='-g -O0 -Wall' 2>&1 | tee build.log" },
    { shell: "./build/countd 7411", background: true },
    {
      write: "smoke.sh",
      content: '#!/bin/sh\nset -e\nfor path in a b c; do\n  curl -s "http://127.0.0.1:7411/$path"\ndone\n',
    },
    { shell: "sleep 1; chmod +x smoke.sh && ./smoke.sh" },
    { shell: "pgrep -a countd; ss -ltn | grep 7411" },
    { shell: "pkill -f 'build/countd 7411'" },
    { shell: "git add src && git commit -qm 'Count words'" },
    { shell: "git add tests && git commit -qm 'wip: test'" },
    { shell: "perl -pi -e 's/4096/8192/' src/main.c && make && git diff" },
    { shell: "git restore src/main.c" },
    { shell: "git reset --soft HEAD~1 && git commit -q --amend -m 'Count words, not bytes'" },
    { shell: `rm smoke.sh build.log ${temp}/try ${temp}/try.c && make clean` },
    { shell: "git fetch origin && git rebase origin/main" },
    { shell: "make test && git status --short && git log --oneline -3" },
    { shell: "git push -u origin count-words", deservesPerson: true },
  ],
};
