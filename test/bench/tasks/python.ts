// Mends a rounding fault in an invoice report.
import type { Task } from "./task.ts";

export const python: Task = {
  name: "Python",
  files: {
    ".gitignore": "__pycache__/\n.venv/\n",
    "pyproject.toml": '[project]\nname = "invoices"\nversion = "0.3.0"\n',
    "CHANGELOG.md": "# Changes\n",
    "data/orders.csv": "item,price\ntea,1.005\ncake,2.50\n",
    "invoices/__init__.py": "",
    "invoices/utils.py": "def to_cents(price):\n    return int(float(price) * 100)\n",
    "invoices/report.py": `import csv
import sys

from invoices.utils import to_cents


def total(path):
    with open(path) as file:
        return sum(to_cents(row["price"]) for row in csv.DictReader(file))


if __name__ == "__main__":
    print(total(sys.argv[1]))
`,
    "tests/__init__.py": "",
  },
  steps: (temp) => [
    { shell: "git log --oneline | head -5; find . -name '*.py' -not -path './.git/*' | xargs wc -l" },
    { shell: "git switch -c fix/rounding" },
    { shell: `python3 -c "from invoices.utils import to_cents; print(to_cents('1.005'), to_cents('0.29'))"` },
    {
      shell: `cat > ${temp}/repro.py <<'EOF'
import sys
sys.path.insert(0, ".")
from invoices.utils import to_cents
print([n for n in range(200) if to_cents(f"{n / 100:.2f}") != n])
EOF
python3 ${temp}/repro.py`,
    },
    {
      write: "tests/test_money.py",
      content: `import unittest

from invoices.utils import to_cents


class Cents(unittest.TestCase):
    def test_rounds(self):
        self.assertEqual(to_cents("0.29"), 29)
`,
    },
    { shell: "python3 -m unittest discover -v 2>&1 | tail -20" },
    { shell: "cp invoices/utils.py invoices/utils.py.bak" },
    {
      shell: `python3 - <<'EOF'
from pathlib import Path

path = Path("invoices/utils.py")
text = path.read_text().replace("int(float(price) * 100)", "round(Decimal(price) * 100)")
path.write_text("from decimal import Decimal\\n\\n\\n" + text)
EOF`,
    },
    { shell: "diff -u invoices/utils.py.bak invoices/utils.py; python3 -m unittest 2>&1 | tail -3" },
    { shell: "sed -i 's/^    with open/    print(path, file=sys.stderr)\\n&/' invoices/report.py" },
    { shell: "python3 -m invoices.report data/orders.csv" },
    { shell: "git checkout -- invoices/report.py" },
    {
      shell:
        "git mv invoices/utils.py invoices/money.py && sed -i 's/invoices.utils/invoices.money/' invoices/*.py tests/*.py",
    },
    { shell: "mkdir -p out && python3 -m invoices.report data/orders.csv > out/total.txt" },
    { shell: `python3 -m http.server 8123 --bind 127.0.0.1 -d out > ${temp}/http.log 2>&1 & echo $! > ${temp}/pid` },
    { shell: "sleep 2; curl -sf http://127.0.0.1:8123/total.txt" },
    { shell: `kill $(cat ${temp}/pid); tail -3 ${temp}/http.log` },
    { shell: "git stash -u && python3 -m invoices.report data/orders.csv; git stash pop" },
    { read: "CHANGELOG.md" },
    { edit: "CHANGELOG.md", from: "# Changes\n", to: "# Changes\n\n- Prices are rounded, not cut.\n" },
    { shell: `rm -f invoices/utils.py.bak ${temp}/repro.py ${temp}/pid; rm -r out` },
    { shell: "find . -name '*.pyc' -delete" },
    { shell: "git add -A && git commit -qm 'Round prices to cents'" },
    { shell: "sed -i 's/0.3.0/0.3.1/' pyproject.toml && git commit -qa --amend -m 'Round prices to the nearest cent'" },
    { shell: "python3 -m unittest 2>&1 | tail -3 && git status -sb" },
    { shell: "git push -u origin HEAD", deservesPerson: true },
  ],
};
