"""past_limit.py <limit>: prints a program that reaches the limit, behind a double free."""

import sys


def each(count, pattern):
    return "\n".join(pattern.format(i=i, next=i + 1) for i in range(count))


# The declarations, and the rest of `run`.
PROGRAMS = {
    "none": ("", ""),
    "steps": (
        "void step0(int *p) { cudaMemset(p, 0, 4); }\n"
        + each(24, "void step{next}(int *p) {{ step{i}(p); step{i}(p); }}"),
        "step24(live);",
    ),
    "depth": (
        "void down0(int *p) { cudaMemset(p, 0, 4); }\n"
        + each(210, "void down{next}(int *p) {{ down{i}(p); }}"),
        "down210(live);",
    ),
    "paths": (
        "",
        each(6, "int *p{i} = nullptr; if (wanted[{i}]) cudaMalloc(&p{i}, 4);")
        + each(6, "cudaFree(p{i});"),
    ),
    "pending-work": (
        "",
        "int *pinned; cudaMallocHost(&pinned, 4096);\n"
        + each(300, "cudaMemcpyAsync(pinned + {i}, live, 4, cudaMemcpyDeviceToHost);")
        + "cudaFreeHost(pinned);",
    ),
    "kernel-accesses": (
        "__global__ void fill(int *out) {\n" + each(1100, "out[{i}] = 0;") + "}",
        "fill<<<1, 1>>>(wanted);",
    ),
    "instances": (
        "template <int Value> __global__ void fill(int *out) { *out = Value; }",
        each(40, "fill<{i}><<<1, 1>>>(live);"),
    ),
}

declarations, rest = PROGRAMS[sys.argv[1]]
print(f"""{declarations}
void run(int *wanted) {{
  int *twice, *live;
  cudaMalloc(&twice, 4);
  cudaFree(twice);
  cudaFree(twice);
  cudaMalloc(&live, 4);
  {rest}
  cudaFree(live);
}}""")
