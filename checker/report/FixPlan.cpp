#include "report/FixPlan.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

#include <set>
#include <tuple>

namespace memlint::report {

namespace {

/// The order of insertions at one offset.
enum class Role : uint8_t { Prerequisite, Closes, Statement, Opens };

struct PlacedEdit {
  const Edit *What;
  size_t Owner;
  Role Plays;
  /// Orders insertions with the same role.
  int64_t Rank;
};

class Planner {
public:
  explicit Planner(size_t Findings) : Bundles(Findings), Findings(Findings) {}

  /// False, with nothing added, when the fix overlaps an earlier one.
  bool add(size_t Owner, const Location &Reported, const Fix &Change);
  std::vector<std::vector<Edit>> finish();

private:
  bool conflicts(const Edit &New) const;

  /// Sorted by place.
  std::map<Location, std::vector<PlacedEdit>> Placed;
  std::set<std::vector<Edit>> Accepted;
  std::set<Edit> Prerequisites;
  llvm::IntEqClasses Bundles;
  size_t Findings;
};

} // namespace

static bool isInsertion(const Location &Where) {
  return Where.Begin == Where.End;
}

static PlacedEdit place(const Edit &New, size_t Owner, const Location &Reported,
                        const Fix &Change) {
  llvm::StringRef Text = New.Text;
  size_t Opened = Text.count('(') + Text.count('{');
  size_t Closed = Text.count(')') + Text.count('}');
  auto [First, Last] = std::ranges::minmax_element(Change.Edits);
  // Brackets nest: the last to open closes first, and the widest opens first.
  if (Closed > Opened)
    return {&New, Owner, Role::Closes, -int64_t{First->Where.Begin}};
  if (Opened > Closed)
    return {&New, Owner, Role::Opens, -int64_t{Last->Where.End}};
  // A launch's check stays next to the launch, ahead of a free that belongs to
  // an earlier line; what a later line needs comes last.
  int64_t Rank = Reported.Begin < New.Where.Begin ? -int64_t{Reported.Begin}
                                                  : int64_t{Reported.Begin};
  return {&New, Owner, Role::Statement, Rank};
}

bool Planner::conflicts(const Edit &New) const {
  const Location &Where = New.Where;
  auto Overlaps = [&](const auto &Entry) {
    const auto &[Other, Edits] = Entry;
    if (Other == Where)
      return !isInsertion(Where) && Edits.front().What->Text != New.Text;
    return Other.File == Where.File && Other.Begin < Where.End &&
           Where.Begin < Other.End;
  };
  // Placed ranges are disjoint, so only the neighbours can overlap.
  auto Next = Placed.lower_bound(Where);
  return (Next != Placed.end() && Overlaps(*Next)) ||
         (Next != Placed.begin() && Overlaps(*std::prev(Next)));
}

bool Planner::add(size_t Owner, const Location &Reported, const Fix &Change) {
  if (Accepted.contains(Change.Edits))
    return true;
  auto Conflicts = [&](const Edit &New) { return conflicts(New); };
  if (llvm::any_of(Change.Edits, Conflicts) ||
      llvm::any_of(Change.Prerequisites, Conflicts))
    return false;

  Accepted.insert(Change.Edits);
  for (const Edit &Needed : Change.Prerequisites)
    if (Prerequisites.insert(Needed).second)
      Placed[Needed.Where].push_back({&Needed, Owner, Role::Prerequisite, 0});
  // A fix's own insertions at one offset keep their order.
  std::map<Location, PlacedEdit> Own;
  for (const Edit &New : Change.Edits) {
    PlacedEdit Entry =
        Own.try_emplace(New.Where, place(New, Owner, Reported, Change))
            .first->second;
    Entry.What = &New;
    Placed[New.Where].push_back(Entry);
  }
  return true;
}

std::vector<std::vector<Edit>> Planner::finish() {
  for (const auto &[Where, Edits] : Placed)
    for (const PlacedEdit &Entry : Edits)
      Bundles.join(Edits.front().Owner, Entry.Owner);

  std::vector<std::vector<Edit>> EditsOf(Findings);
  for (auto &[Where, Edits] : Placed) {
    llvm::stable_sort(Edits, [](const PlacedEdit &A, const PlacedEdit &B) {
      return std::tie(A.Plays, A.Rank) < std::tie(B.Plays, B.Rank);
    });
    Edit Merged = *Edits.front().What;
    if (isInsertion(Where))
      for (const PlacedEdit &Entry : llvm::drop_begin(Edits))
        Merged.Text += Entry.What->Text;
    EditsOf[Bundles.findLeader(Edits.front().Owner)].push_back(
        std::move(Merged));
  }
  return EditsOf;
}

const Fix *chooseFix(const Finding &Found, bool WithSuggestions) {
  if (!Found.Repair.empty())
    return &Found.Repair;
  if (WithSuggestions)
    for (const Note &Remark : Found.Notes)
      if (!Remark.Suggestion.empty())
        return &Remark.Suggestion;
  return nullptr;
}

bool isExportable(const Fix &Change, SourceFiles &Sources) {
  return llvm::all_of(Change.Edits, [&](const Edit &Part) {
    const SourceFile *File = Sources.get(Part.Where.File);
    return File && !File->isTranscoded() && llvm::json::isUTF8(Part.Text);
  });
}

std::vector<Edit> standaloneEdits(const Fix &Change) {
  Planner Plan(1);
  Plan.add(0, {}, Change);
  return std::move(Plan.finish().front());
}

std::map<std::string, std::vector<Edit>> FixPlan::editsByFile() const {
  std::map<std::string, std::vector<Edit>> Files;
  for (const std::vector<Edit> &Edits : EditsOf)
    for (const Edit &Part : Edits)
      Files[Part.Where.File].push_back(Part);
  for (auto &[Path, Edits] : Files)
    llvm::sort(Edits);
  return Files;
}

FixPlan planFixes(llvm::ArrayRef<Finding> Findings,
                  llvm::function_ref<const Fix *(const Finding &)> Choose) {
  FixPlan Result;
  Planner Plan(Findings.size());
  for (auto [Index, Found] : llvm::enumerate(Findings)) {
    const Fix *Change = Choose(Found);
    if (!Change)
      continue;
    if (Plan.add(Index, Found.Where, *Change))
      Result.Fixed.push_back(Index);
    else
      ++Result.Conflicts;
  }
  Result.EditsOf = Plan.finish();
  return Result;
}

std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits) {
  std::string Edited;
  size_t Copied = 0;
  for (const Edit &Part : Edits) {
    Edited += Text.slice(Copied, Part.Where.Begin);
    Edited += Part.Text;
    Copied = Part.Where.End;
  }
  Edited += Text.substr(Copied);
  return Edited;
}

} // namespace memlint::report
