// Hashes of the tool's own sources, which the build computes. They are part of
// the cache's keys, so that no build reads what another one stored.

#ifndef MEMLINT_COMPILE_CACHE_BUILDHASHES_H
#define MEMLINT_COMPILE_CACHE_BUILDHASHES_H

namespace memlint::compile {

/// Covers all that decides what a precompiled header holds.
extern const char *const ParserBuildHash;

/// Covers all that decides what a unit holds.
extern const char *const UnitBuildHash;

/// Covers all that decides what is found in a program.
extern const char *const ChecksBuildHash;

} // namespace memlint::compile

#endif
