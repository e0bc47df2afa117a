# One process sees all the files: it runs them in parallel by itself, follows
# pointers between them, and never lets two fixes race for a header.
- id: cuda-memlint
  name: cuda-memlint
  description: Find memory bugs in CUDA code
  entry: cuda-memlint --skip-non-cuda
  language: python
  files: (?i)\.(cu|cuh|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|ipp|tpp|inc|hip)$
  require_serial: true

- id: cuda-memlint-fix
  name: cuda-memlint --fix
  description: Find memory bugs in CUDA code, and apply the safe fixes
  entry: cuda-memlint --skip-non-cuda --fix
  language: python
  files: (?i)\.(cu|cuh|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|ipp|tpp|inc|hip)$
  require_serial: true
