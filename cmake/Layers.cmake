option(MEMLINT_WERROR "Treat compiler warnings as errors" OFF)

add_library(memlint_settings INTERFACE)
target_include_directories(memlint_settings INTERFACE ${PROJECT_SOURCE_DIR}/checker)
target_include_directories(memlint_settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(memlint_settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
  # libstdc++ 12 trips this warning inside its own std::stable_sort.
  -Wno-deprecated-declarations
  -ffunction-sections -fdata-sections -fno-semantic-interposition
  $<$<BOOL:${MEMLINT_WERROR}>:-Werror>)

# memlint_layer(<name> [USES <layer>...]) builds this folder as memlint_<name>.
# Layers never link LLVM: the plugin takes its symbols from clang-tidy.
function(memlint_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(memlint_${name} STATIC ${sources})
  list(TRANSFORM layer_USES PREPEND memlint_)
  target_link_libraries(memlint_${name} PUBLIC memlint_settings ${layer_USES})
  set_property(GLOBAL APPEND PROPERTY MEMLINT_LAYERS memlint_${name})
endfunction()
