// Projects test `__NVCC__` and its version to learn whether they are CUDA code.
// Libraries test them to use what only nvcc has. So the macros are defined in
// the project's files, and undefined in system headers.

#ifndef MEMLINT_COMPILE_PARSE_NVCCMACROS_H
#define MEMLINT_COMPILE_PARSE_NVCCMACROS_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace memlint::compile {

/// Version is a `CUDART_VERSION`.
void poseAsNvcc(clang::Preprocessor &Macros, unsigned Version);

} // namespace memlint::compile

#endif
