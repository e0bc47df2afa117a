#include "lint/CutLog.h"

#include "diagnose/Wording.h"

namespace memlint::lint {

using analysis::Limit;

/// The limit's name, and what it costs.
static std::pair<llvm::StringRef, llvm::StringRef> describe(Limit Reached) {
  switch (Reached) {
  case Limit::Steps:
    return {"steps", "it ran out of steps"};
  case Limit::Depth:
    return {"depth", "its calls nest too deeply"};
  case Limit::Paths:
    return {"paths", "too many of its paths differ, so some were merged"};
  case Limit::PendingWork:
    return {"pending-work", "it queues too much work without waiting"};
  case Limit::KernelAccesses:
    return {"kernel-accesses",
            "it has too many accesses, or too indirect ones"};
  case Limit::Instances:
    break;
  }
  return {"instances", "its template has too many instances"};
}

void CutLog::cutShort(const analysis::CutEvent &Dropped) {
  const analysis::LinkedFunction &Function =
      Dropped.Function.Source->Where.isValid() ? Dropped.Function
                                               : Dropped.Root;
  if (!Known.insert({Function.Id, static_cast<unsigned>(Dropped.Reached)})
           .second)
    return;
  auto [Name, Reason] = describe(Dropped.Reached);
  Cut Made{diagnose::locate(Function.place(Function.Source->Where)), Name.str(),
           Function.Source->Name,
           ("the analysis of '" + Function.Source->Name +
            "' was cut short: " + Reason)
               .str()};
  if (analysis::Place At =
          Dropped.At ? Dropped.At.visible().place() : analysis::Place())
    Made.Notes.push_back(
        {diagnose::locate(At), "the limit was first reached here"});
  Cuts.push_back(std::move(Made));
}

} // namespace memlint::lint
