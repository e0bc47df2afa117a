cmake_minimum_required(VERSION 3.24)
include(cmake/Toolchain.cmake)
project(cuda-memlint VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(LLVM 22.1 CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "Building cuda-memlint needs the development files of "
    "LLVM and Clang 22. On Debian, scripts/install-packages installs them; "
    "elsewhere, set CMAKE_PREFIX_PATH to the installation.")
endif()
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)

option(MEMLINT_BUILD_TESTS "Build the tests" ON)

include(cmake/Layers.cmake)
include(cmake/StaticLLVM.cmake)
add_subdirectory(checker)
include(cmake/Install.cmake)
if(MEMLINT_BUILD_TESTS)
  add_subdirectory(tests)
endif()
