# memlint_llvm links Clang and LLVM statically: loading their shared libraries
# takes longer than analysing a small file. The archives are named by path
# because Debian's imported targets pull in the shared libraries.

set(archives)
foreach(name IN ITEMS
    clangAPINotes clangAST clangASTMatchers clangAnalysis
    clangAnalysisLifetimeSafety clangBasic clangDependencyScanning clangDriver
    clangEdit clangFormat clangFrontend clangIndex clangLex clangOptions
    clangParse clangRewrite clangSema clangSerialization clangSupport clangTidy
    clangTooling clangToolingCore clangToolingInclusions)
  get_target_property(archive ${name} LOCATION)
  list(APPEND archives ${archive})
endforeach()
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
list(FILTER llvm_archives EXCLUDE REGEX "TableGen|Fuzz|Testing")

find_library(MEMLINT_ZLIB NAMES libz.a z REQUIRED)
find_library(MEMLINT_ZSTD NAMES libzstd.a zstd REQUIRED)
find_package(Threads REQUIRED)

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld MEMLINT_HAS_LLD)
if(MEMLINT_HAS_LLD)
  add_link_options(-fuse-ld=lld)
endif()

add_library(memlint_llvm INTERFACE)
target_link_libraries(memlint_llvm INTERFACE
  -Wl,--start-group ${archives} ${llvm_archives} -Wl,--end-group
  ${MEMLINT_ZLIB} ${MEMLINT_ZSTD} Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(memlint_llvm INTERFACE
  -Wl,--gc-sections -static-libstdc++ -static-libgcc)
