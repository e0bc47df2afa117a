// Graphs, textures, library handles and kernels can keep a pointer that the
// host has lost. Such memory leaks, and yet a release would break the program.

#ifndef MEMLINT_DIAGNOSE_FIX_KEEPERS_H
#define MEMLINT_DIAGNOSE_FIX_KEEPERS_H

#include "diagnose/fix/Builds.h"

namespace memlint::diagnose {

/// Whether the family's release is safe behind queued work that uses it.
inline bool releaseWaits(api::Family Allocator) {
  return Allocator != api::Family::StreamOrdered &&
         Allocator != api::Family::Texture && Allocator != api::Family::Surface;
}

class Keepers {
public:
  Keepers(const ControlFlow &Flow, const Builds &Files);

  /// Whether something that outlives the step may still use the memory.
  bool mayKeep(Step At, const Evidence &Memory) const;

private:
  /// One kind of keeper.
  struct Kind {
    bool (*Takes)(const ControlFlow &, Step);
    bool (*Drops)(const ControlFlow &, Step);
    /// It is handed the pointer itself, and not a structure that holds it.
    bool IsDirect;
    /// By function id.
    llvm::BitVector Taking;
    llvm::BitVector Dropping;
  };

  const ControlFlow &Flow;
  const Builds &Files;
  std::vector<Kind> Kinds;
};

} // namespace memlint::diagnose

#endif
