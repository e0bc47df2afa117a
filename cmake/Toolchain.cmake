# Defaults that the preset and pip's build share. Included before project();
# whatever the user has chosen stands.

# scikit-build-core sets CXX by itself, to the compiler that built Python.
if(NOT CMAKE_CXX_COMPILER AND (SKBUILD OR NOT DEFINED ENV{CXX}))
  find_program(MEMLINT_CLANG clang-22)
  find_program(MEMLINT_CLANGXX clang++-22)
  if(MEMLINT_CLANG AND MEMLINT_CLANGXX)
    set(CMAKE_C_COMPILER ${MEMLINT_CLANG} CACHE FILEPATH "C compiler")
    set(CMAKE_CXX_COMPILER ${MEMLINT_CLANGXX} CACHE FILEPATH "C++ compiler")
  endif()
endif()

set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Release flags")

# With relative paths and one locale, every clone and the wheel share objects.
find_program(MEMLINT_CCACHE ccache)
if(MEMLINT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER
    AND NOT DEFINED ENV{CMAKE_CXX_COMPILER_LAUNCHER})
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env -u LC_ALL -u LC_CTYPE -u LC_MESSAGES LANG=C.UTF-8
    CCACHE_BASEDIR=${CMAKE_CURRENT_SOURCE_DIR} ${MEMLINT_CCACHE})
endif()
