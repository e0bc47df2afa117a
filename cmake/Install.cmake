# The program finds Clang's headers at ../lib/cuda-memlint, so these folders
# are fixed and not taken from GNUInstallDirs.

include(CMakePackageConfigHelpers)

install(TARGETS cuda-memlint RUNTIME DESTINATION bin)
install(TARGETS CudaMemlintTidy LIBRARY DESTINATION lib)

file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include
  clang_headers)
install(DIRECTORY ${clang_headers}/ DESTINATION lib/cuda-memlint/clang/include)
install(FILES LICENSE DESTINATION share/doc/cuda-memlint)

write_basic_package_version_file(CudaMemlintConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES
    cmake/CudaMemlintConfig.cmake
    ${PROJECT_BINARY_DIR}/CudaMemlintConfigVersion.cmake
  DESTINATION lib/cmake/CudaMemlint)
