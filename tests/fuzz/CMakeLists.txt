# Not part of the default build: ninja -C build fuzz-flags fuzz-launch-brackets

set(compile ${PROJECT_SOURCE_DIR}/checker/compile)

# The code under test is compiled again, with coverage and sanitizers.
function(memlint_fuzzer name)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_compile_options(${name} PRIVATE -g -UNDEBUG ${sanitizers})
  target_link_options(${name} PRIVATE ${sanitizers})
  target_link_libraries(${name} PRIVATE memlint_settings clang-cpp LLVM)
endfunction()

memlint_fuzzer(fuzz-flags FlagsFuzzer.cpp
  ${compile}/flags/Flags.cpp ${compile}/flags/Words.cpp
  ${compile}/project/Paths.cpp ${compile}/../source/Paths.cpp)
memlint_fuzzer(fuzz-launch-brackets LaunchBracketsFuzzer.cpp
  ${compile}/text/Expressions.cpp ${compile}/text/LaunchBrackets.cpp
  ${compile}/text/Masking.cpp ${compile}/text/Outline.cpp)
