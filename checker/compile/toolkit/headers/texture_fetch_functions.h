// Clang's CUDA headers include this one, which some CUDA 12 toolkits lack.
