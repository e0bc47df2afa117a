#include "lint/ProjectFunctions.h"

#include "llvm/ADT/StringExtras.h"

namespace memlint::lint {

using api::Effect;

llvm::StringMap<const api::Row *>
namedFunctions(const checks::Settings &Configured) {
  static constexpr api::Row Kinds[] = {
      {"cuda-memlint.DeviceAllocators", Effect::Allocate, "",
       api::Family::Device, api::Space::Device},
      {"cuda-memlint.PinnedAllocators", Effect::Allocate, "",
       api::Family::Pinned, api::Space::Pinned},
      {"cuda-memlint.ManagedAllocators", Effect::Allocate, "",
       api::Family::Managed, api::Space::Managed},
      {"cuda-memlint.Releasers", Effect::Release},
      {"cuda-memlint.Borrowers", Effect::Borrow}};
  llvm::StringMap<const api::Row *> Named;
  for (const api::Row &Kind : Kinds) {
    std::string Names = Configured.option(Kind.Names);
    for (llvm::StringRef Name : llvm::split(Names, ';'))
      if (!Name.trim().empty())
        Named[Name.trim().ltrim(':')] = &Kind;
  }
  return Named;
}

program::ProjectFunctions
describeProjectFunctions(const checks::Settings &Configured,
                         llvm::ArrayRef<const ir::Unit *> Units) {
  llvm::StringMap<const api::Row *> Named = namedFunctions(Configured);
  program::ProjectFunctions Described;
  for (const ir::Unit *Unit :
       Named.empty() ? llvm::ArrayRef<const ir::Unit *>() : Units)
    for (const ir::Function &Each : Unit->Functions) {
      const api::Row *Kind = Named.lookup(Each.Name);
      if (!Kind)
        continue;
      api::Function Row(*Kind);
      bool Allocates = Kind->Does == Effect::Allocate;
      auto Subject =
          llvm::find_if(Each.Parameters, [&](const ir::Parameter &Passed) {
            return Allocates ? Passed.IsOutPointer
                             : Passed.IsPointer && !Passed.IsHidden;
          });
      if (Subject != Each.Parameters.end() && Kind->Does != Effect::Borrow) {
        Row.ArgumentRoles.resize(Subject - Each.Parameters.begin());
        Row.ArgumentRoles.push_back(Allocates ? api::Role::Out
                                              : api::Role::Pointer);
      }
      Described.try_emplace(Each.Name, std::move(Row));
    }
  return Described;
}

} // namespace memlint::lint
