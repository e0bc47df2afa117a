# find_package(CudaMemlint) provides:
#
#   CudaMemlint::cuda-memlint   the program
#   CudaMemlint_TIDY_PLUGIN     the path of the clang-tidy plugin
#   cuda_memlint_add_target(<name> TARGETS <target>... [ALL] [OPTIONS <flag>...])
#
# The function adds a target that checks the sources of the given targets, with
# the flags that the build uses.

get_filename_component(_cuda_memlint_prefix
  "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(CudaMemlint_TIDY_PLUGIN "${_cuda_memlint_prefix}/lib/libCudaMemlintTidy.so")
if(NOT TARGET CudaMemlint::cuda-memlint)
  add_executable(CudaMemlint::cuda-memlint IMPORTED)
  set_target_properties(CudaMemlint::cuda-memlint PROPERTIES
    IMPORTED_LOCATION "${_cuda_memlint_prefix}/bin/cuda-memlint")
endif()
unset(_cuda_memlint_prefix)

function(cuda_memlint_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 lint "ALL" "" "TARGETS;OPTIONS")
  if(CMAKE_VERSION VERSION_LESS 3.24)
    message(FATAL_ERROR "cuda_memlint_add_target needs CMake 3.24 or later")
  endif()
  if(NOT lint_TARGETS OR lint_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: cuda_memlint_add_target(<name> "
      "TARGETS <target>... [ALL] [OPTIONS <flag>...])")
  endif()

  # Generator expressions also see the sources that are added after this call.
  set(sources "")
  foreach(target IN LISTS lint_TARGETS)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "cuda_memlint_add_target: no target '${target}'")
    endif()
    set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
    get_target_property(folder ${target} SOURCE_DIR)
    set(all "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},SOURCES>>")
    set(compiled "$<FILTER:${all},INCLUDE,\\.([cC][uU]|c|cc|cpp|cxx)$>")
    list(APPEND sources "$<PATH:ABSOLUTE_PATH,${compiled},${folder}>")
  endforeach()

  set(always "")
  if(lint_ALL)
    set(always ALL)
  endif()
  add_custom_target(${name} ${always}
    COMMAND CudaMemlint::cuda-memlint -p "${CMAKE_BINARY_DIR}" ${lint_OPTIONS}
      ${sources}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Checking CUDA memory use"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
endfunction()
