"""property.py <seed> <programs>: fixes generated programs in the current folder.

Each program is a row of small scenes with a bug, in the shapes of statement and
the surroundings that make an edit hard. After fixing, it has to compile in each
configuration, keep every statement, and draw no finding that it did not have.
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

CONFIGURATIONS: tuple[list[str], ...] = ([], ["-DVARIANT", "-DNDEBUG"])

PRELUDE = """\
#include <cassert>
#include <cstdlib>
int mark(int number) { return rand() > number; }
__global__ void fill(int *cells) { cells[threadIdx.x] = 1; }
#define AND_MARK(call, number) call; mark(number)
"""

# How a program checks its correct calls, if it does.
CHECKERS = [
    ("", "(void)"),
    ("#define OK(c) do { if ((c) != cudaSuccess) exit(1); } while (0)", "OK"),
    ("#define OK(c) { if ((c) != cudaSuccess) abort(); }", "OK"),
    ("#define OK(c) if ((c) != cudaSuccess) throw 1", "OK"),
    ("static void ok(cudaError_t e) { if (e != cudaSuccess) exit(1); }", "ok"),
]

# Ways to make the call $, with @ for a fresh mark.
SHAPES = [
    "$;",
    "$; // @",
    "$, @;",
    "@, $;",
    "$; @;",
    "if (@) $;\n  else @;",
    "if (@)\n    for (int i = 0; i < 1; ++i) $;\n  else @;",
    "switch (@) { default: $; @; }",
    "do $; while (0);",
    "[&] { $; @; }();",
    "AND_MARK($, #);",
    "#ifndef VARIANT\n  $;\n#else\n  @;\n#endif",
]

# `!` starts a correct, checked call, and `?` the one that takes a shape.
SCENES = [
    ["int *p;", "!cudaMalloc(&p, 64)", "?cudaMemset(p, 0, 64)", "!cudaFree(p)"],
    ["int *p;", "!cudaMalloc(&p, 64)", "?fill<<<1, 16>>>(p)", "!cudaFree(p)"],
    ["int *p;", "!cudaMallocHost(&p, 64)", "?free(p)"],
    ["int *p;", "!cudaMallocHost(&p, 64)", "?cudaFree(p)"],
    ["int *p = new int[4];", "?cudaFree(p)"],
    ["int *p;", "!cudaMallocAsync(&p, 64, 0)", "?cudaFreeHost(p)"],
    ["int *p;", "!cudaMalloc(&p, 64)", "?(void)cudaMemset(p, 0, 64)"],
    ["int *p;", "!cudaMalloc(&p, 64)", "if (@) return DONE;", "!cudaFree(p)"],
    ["int *p;", "!cudaMalloc(&p, 64)", "?cudaMalloc(&p, 32)", "!cudaFree(p)"],
    ["int *p;", "!cudaMalloc(&p, 64)", "#ifdef VARIANT", "!cudaFree(p)", "#endif"],
    [
        "int *p;",
        "#ifdef VARIANT",
        "p = (int *)malloc(64);",
        "#else",
        "!cudaMallocHost(&p, 64)",
        "#endif",
        "free(p);",
    ],
    ["cudaStream_t s;", "?cudaStreamCreate(&s)"],
    ["cudaError_t e;", "?e = cudaDeviceSynchronize()", "e = cudaSetDevice(0);", "!e"],
    ["assert(cudaDeviceSynchronize() == cudaSuccess);"],
    ["assert(cudaDeviceSynchronize() == cudaSuccess && @ >= 0);"],
    [
        "int *p, n = 0;",
        "!cudaMallocManaged(&p, 64)",
        "fill<<<1, 16>>>(p);",
        "?n += p[0]",
        "!cudaFree(p)",
    ],
    [
        "int *p, host[16] = {1};",
        "!cudaMalloc(&p, sizeof host)",
        "?cudaMemcpy(p, host, 16, cudaMemcpyDeviceToHost)",
        "!cudaFree(p)",
    ],
]


def program(dice: random.Random) -> str:
    definition, checker = dice.choice(CHECKERS)
    functions, calls = [], []
    for index, scene in enumerate(dice.sample(SCENES, 10)):
        result, done = dice.choice([("void", ""), ("cudaError_t", "cudaSuccess")])
        lines = []
        for line in [*scene, "@;", "return DONE;" if done else ""]:
            if line.startswith("!"):
                line = f"{checker}({line[1:]});"
            elif line.startswith("?"):
                # A launch's commas would split a macro's argument.
                shapes = [s for s in SHAPES if "<<<" not in line or "AND_MARK" not in s]
                line = dice.choice(shapes).replace("$", line[1:])
            lines.append(line.replace("DONE", done))
        functions.append(f"{result} scene{index}() {{\n  " + "\n  ".join(lines) + "\n}")
        calls.append(f"  (void)scene{index}();")
    if dice.random() < 0.6:
        functions += ["int main() {", *calls, "}"]
    numbers = iter(range(1000, 2000))
    text = re.sub("@", lambda _: f"mark({next(numbers)})", "\n".join(functions))
    text = re.sub(r"#(?=\))", lambda _: str(next(numbers)), text)
    return f"{PRELUDE}{definition}\n{text}\n"


def lint(*arguments: str, flags: list[str]) -> str:
    """Exit status 2 means that a file does not compile, or that a fix was undone."""
    command = ["cuda-memlint", "--context-files=0", *arguments, "--", *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def findings(files: list[str], flags: list[str]) -> Counter[tuple[str, str, str]]:
    found = json.loads(lint("--format=json", *files, flags=flags))["findings"]
    return Counter((each["file"], each["function"], each["check"]) for each in found)


def statements(text: str) -> list[str]:
    """The marks and the calls that no fix may drop, in order."""
    return re.findall(r"\b1\d{3}\b|cudaMalloc\w*|cudaMem\w+(?=\()|fill<<<|else|return \w*;", text)


def is_subsequence(part: list[str], whole: list[str]) -> bool:
    rest = iter(whole)
    return all(each in rest for each in part)


def main(seed: int, count: int) -> None:
    dice = random.Random(seed)
    originals = {f"program{index}.cu": program(dice) for index in range(count)}
    for name, text in originals.items():
        Path(name).write_text(text)
    files = list(originals)
    before = [findings(files, flags) for flags in CONFIGURATIONS]
    lint("--fix-notes" if seed % 2 else "--fix", *files, flags=[])
    after = [findings(files, flags) for flags in CONFIGURATIONS]

    for name, text in originals.items():
        fixed = Path(name).read_text()
        if not is_subsequence(statements(text), statements(fixed)):
            sys.exit(f"{name} has lost a statement")
        if seed % 2 == 0 and "main()" not in text and fixed.count("exit") > text.count("exit"):
            sys.exit(f"{name} has no main, and has gained an exit")
    for flags, old, new in zip(CONFIGURATIONS, before, after):
        if added := new - old:
            sys.exit(f"new findings with {flags}: {sorted(added)}")
    if after[0].total() * 3 > before[0].total() * 2:
        sys.exit(f"{after[0].total()} of {before[0].total()} findings are left")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
