# Links no LLVM: those symbols come from the clang-tidy that loads it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(CudaMemlintTidy MODULE ${sources})
target_link_libraries(CudaMemlintTidy PRIVATE
  memlint_lint)
target_link_options(CudaMemlintTidy PRIVATE -Wl,--gc-sections)
