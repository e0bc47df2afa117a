#include "lint/StoredFindings.h"

#include "ir/Archive.h"

namespace memlint {

// Found by the archives through their arguments' namespace.
template <typename Archive>
static void fields(Archive &Io, ir::Is<Location> auto &X) {
  Io(X.File, X.Begin, X.End);
}

template <typename Archive>
static void fields(Archive &Io, ir::Is<Edit> auto &X) {
  Io(X.Where, X.Text);
}

template <typename Archive>
static void fields(Archive &Io, ir::Is<Fix> auto &X) {
  Io(X.Edits, X.Prerequisites);
}

template <typename Archive>
static void fields(Archive &Io, ir::Is<Note> auto &X) {
  Io(X.Where, X.Message, X.Suggestion);
}

template <typename Archive>
static void fields(Archive &Io, ir::Is<Mention> auto &X) {
  Io(X.Where, X.Function, X.Message);
}

template <typename Archive>
static void fields(Archive &Io, ir::Is<Finding> auto &X) {
  Io(X.Check, X.Where, X.Message, X.Function, X.Notes, X.Repair, X.Covers,
     X.Calls);
}

std::string lint::storeFindings(const std::vector<Finding> &Findings) {
  ir::Writer Out;
  Out(Findings);
  return std::move(Out.Bytes);
}

std::optional<std::vector<Finding>>
lint::restoreFindings(llvm::StringRef Bytes) {
  ir::Reader In(Bytes);
  std::vector<Finding> Findings;
  In(Findings);
  return In.readExactly() ? std::optional(std::move(Findings)) : std::nullopt;
}

} // namespace memlint
