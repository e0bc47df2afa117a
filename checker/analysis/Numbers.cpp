#include "analysis/Numbers.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::analysis {

std::optional<int64_t> Numbers::constant(const Value &Number) const {
  return Number.Base == 0 && !Number.IsUndefined ? range(Number.Number).single()
                                                 : std::nullopt;
}

bool Numbers::exceeds(Linear Size, Linear Limit) const {
  Linear Excess = add(Size, Limit, -1);
  // The bounds of a merged number hold on each of the paths that it stands for.
  if (restsOnLostValue(*Table, Excess, /*TrustsMerges=*/true))
    return false;
  if (range(Excess).Low > 0)
    return true;
  if (Table->any(Excess, &Symbol::IsGuess))
    return false;
  // 8*n exceeds 4*n; whether n + k exceeds n depends on k.
  return !Excess.isConstant() && Excess.Constant >= 0 &&
         llvm::all_of(Table->terms(Excess.Terms), [&](const Term &Each) {
           return Each.Factor > 0 &&
                  llvm::any_of(Table->terms(Limit.Terms),
                               [&](const Term &Other) {
                                 return Other.Of == Each.Of && Other.Factor > 0;
                               });
         });
}

} // namespace memlint::analysis
