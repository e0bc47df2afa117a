"""Write each YAML block of a page to the file that its first line names.

The cuda-memlint commands of a block also go to <file>.sh.
"""

import re
import sys
from pathlib import Path

page = Path(sys.argv[1]).read_text()
for path, recipe in re.findall(r"^```yaml\n# (\S+)\n(.*?)^```", page, re.M | re.S):
    name = Path(path).name
    Path(name).write_text(recipe)
    commands = re.findall(r"^ *- (?:run: )?(cuda-memlint .*\n)", recipe, re.M)
    Path(name + ".sh").write_text("".join(commands))
