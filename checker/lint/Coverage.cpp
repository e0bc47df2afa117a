#include "lint/Coverage.h"

namespace memlint::lint {

using namespace analysis;
using diagnose::locate;

void Tally::add(Tally &&Other) {
  for (auto &[Where, Each] : Other.Copies)
    if (auto [Known, IsNew] = Copies.try_emplace(Where, Each);
        Each.KnownEnds > Known->second.KnownEnds)
      Known->second = std::move(Each);
  for (const auto &[Where, Is] : Other.Allocations)
    Allocations[Where] = std::max(Allocations[Where], Is);
}

Statistics Tally::summarize() const {
  Statistics Summary;
  for (const auto &[Where, Each] : Copies) {
    std::array Counts{&Summary.CopiesWithNoEnd, &Summary.CopiesWithOneEnd,
                      &Summary.CopiesWithBothEnds};
    ++*Counts[Each.KnownEnds];
    if (Each.KnownEnds < 2)
      Summary.Unjudged.push_back(Each.Unjudged);
  }
  for (const auto &[Where, Is] : Allocations) {
    std::array Counts{&Summary.AllocationsEscaped, &Summary.AllocationsFreed,
                      &Summary.AllocationsLeaked};
    ++*Counts[static_cast<size_t>(Is)];
    if (Is == Fate::Escaped)
      Summary.Unjudged.push_back(
          {Where,
           "this allocation escaped, or was still held when the walk ended"});
  }
  std::ranges::stable_sort(Summary.Unjudged, {}, &UnjudgedSite::Where);
  return Summary;
}

void Coverage::copied(const CopyEvent &Copy) {
  Location Where = locate(Copy.At.visible().place());
  Tally::Copy Seen{
      .Unjudged = {Where, "this copy has an end in an unknown space"}};
  for (const Pointer *End : {&Copy.To, &Copy.From}) {
    if (End->Lives != api::Space::Unknown) {
      ++Seen.KnownEnds;
      continue;
    }
    Point Lost = End->Appeared;
    bool IsParameter = Lost && Lost.Step == Lost.function().Code.data();
    Place There = IsParameter ? Lost.place(Lost.function().Where)
                              : (Lost ? Lost : Copy.At).visible().place();
    if (There)
      Seen.Unjudged.Notes.push_back(Words.note(
          There, Words.name(Copy.At, *End) +
                     (IsParameter ? " comes from a caller of this function"
                                  : " is not known from here on")));
  }
  if (auto [Known, IsNew] = Counted.Copies.try_emplace(Where, Seen);
      Seen.KnownEnds > Known->second.KnownEnds)
    Known->second = std::move(Seen);
}

void Coverage::note(Point Owner, Tally::Fate Is) {
  if (Place Where = Owner.visible().place()) {
    Tally::Fate &Known = Counted.Allocations[locate(Where)];
    Known = std::max(Known, Is);
  }
}

void Coverage::released(const ReleaseEvent &Release) {
  const Pointer &Freed = Release.Released;
  if (Freed.Target && Freed.Target->Owner &&
      api::isCudaFamily(Freed.Comes.Allocator))
    note(Freed.Target->Owner, Tally::Fate::Freed);
}

// Whether a loss counts as a leak is for the checks to say.
void Coverage::leaked(const LeakEvent &Leak) {
  note(Leak.Lost.Owner, Tally::Fate::Escaped);
}

void Coverage::metFate(const FateEvent &Met) {
  note(Met.Owner, Tally::Fate::Escaped);
}

Tally Coverage::take(llvm::ArrayRef<Finding> Findings) {
  for (const LinkedFunction &Each : Linked.Functions) {
    if (!Each.isDefined() || Each.Source->RunsOn != ir::Side::Host ||
        Each.Unit->IsDeviceSide)
      continue;
    for (const ir::Instruction &Step : Each.Source->Code) {
      const LinkedFunction *Callee =
          Step.Does == ir::Op::Call
              ? Linked.callee(Each, Each.Source->Calls[Step.Extra])
              : nullptr;
      if (Callee && Callee->Api && Step.Where.isValid() &&
          (Callee->Api->Does == api::Effect::Copy ||
           Callee->Api->Does == api::Effect::Copy3D))
        Counted.Copies.try_emplace(
            locate(Each.place(Step.Where)),
            Tally::Copy{.Unjudged = {locate(Each.place(Step.Where)),
                                     "no path reached this copy"}});
    }
  }
  for (const Finding &Each : Findings) {
    if (!llvm::StringRef(Each.Check).ends_with("-leak"))
      continue;
    auto Known = Counted.Allocations.find(Each.Where);
    for (const Note &Step : Each.Notes)
      if (Known == Counted.Allocations.end())
        Known = Counted.Allocations.find(Step.Where);
    if (Known != Counted.Allocations.end())
      Known->second = Tally::Fate::Leaked;
  }
  return std::move(Counted);
}

} // namespace memlint::lint
