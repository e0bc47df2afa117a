// Clang's CUDA headers include this one, which a toolkit without cuRAND lacks.
