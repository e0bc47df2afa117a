// For the joins of trackers that keep small sets.

#ifndef MEMLINT_ANALYSIS_TRACK_UNITE_H
#define MEMLINT_ANALYSIS_TRACK_UNITE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace memlint::analysis {

template <typename Item>
void unite(llvm::SmallVectorImpl<Item> &Into,
           const llvm::SmallVectorImpl<Item> &From) {
  for (const Item &Each : From)
    if (!llvm::is_contained(Into, Each))
      Into.push_back(Each);
}

} // namespace memlint::analysis

#endif
