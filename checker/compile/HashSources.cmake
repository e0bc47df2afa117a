# Writes OUTPUT, which defines the constants of cache/BuildHashes.h.

function(hash_of result)
  set(all "${LLVM_BUILD}")
  foreach(source IN LISTS ARGN)
    file(SHA256 ${source} hash)
    string(APPEND all ${hash})
  endforeach()
  string(SHA256 ${result} "${all}")
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()

hash_of(parser ${PARSER_SOURCES})
hash_of(unit ${PARSER_SOURCES} ${UNIT_SOURCES})
hash_of(checks ${PARSER_SOURCES} ${UNIT_SOURCES} ${CHECK_SOURCES})
file(WRITE ${OUTPUT} "#include \"compile/cache/BuildHashes.h\"

const char *const memlint::compile::ParserBuildHash = \"${parser}\";
const char *const memlint::compile::UnitBuildHash = \"${unit}\";
const char *const memlint::compile::ChecksBuildHash = \"${checks}\";
")
