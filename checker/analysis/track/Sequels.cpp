#include "analysis/track/Sequels.h"

#include "analysis/walk/Machine.h"

namespace memlint::analysis {

static void noteSequel(Machine &Walk, SymbolId Id, SequelEvent::Use How) {
  const Object *Used = Walk.memory().find(Id);
  if (!Used || !Used->Copied)
    return;
  Point Copy = Used->Copied;
  Walk.tell(&Observer::usedAfterCopy,
            {Walk.event(), Copy, Used->WasDestination, How});
  llvm::SmallVector<SymbolId, 2> Ends;
  for (const ObjectEntry &Each : Walk.Path->Objects)
    if (Each.Shared->Copied == Copy)
      Ends.push_back(Each.Id);
  for (SymbolId Each : Ends)
    Walk.memory().edit(Each).Copied = {};
}

void Sequels::on(Machine &Walk, const ObjectUsed &Use) {
  noteSequel(Walk, Use.Id,
             Use.Reads ? SequelEvent::Use::Read
                       : SequelEvent::Use::Overwritten);
}

void Sequels::on(Machine &Walk, const ObjectReleased &Gone) {
  noteSequel(Walk, Gone.Id, SequelEvent::Use::Released);
}

} // namespace memlint::analysis
