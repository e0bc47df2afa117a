#include "analysis/walk/Invocation.h"

namespace memlint::analysis {

std::optional<unsigned> Invocation::find(api::Role Wanted) const {
  std::optional<unsigned> Position = api().position(Wanted);
  return Position && *Position < Arguments.size() ? Position : std::nullopt;
}

std::optional<Value> Invocation::value(api::Role Wanted) const {
  std::optional<unsigned> Position = find(Wanted);
  return Position ? std::optional(Arguments[*Position]) : std::nullopt;
}

const ir::Argument *Invocation::argument(api::Role Wanted) const {
  std::optional<unsigned> Position = find(Wanted);
  return Position ? &Made.Arguments[*Position] : nullptr;
}

} // namespace memlint::analysis
