// The part of UnitBuilder that lays out virtual tables. They are sparse: a slot
// lies at a hash of its name, so a class and all that derive from it agree.

#include "frontend/Types.h"
#include "frontend/UnitBuilder.h"

#include "clang/AST/CXXInheritance.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace memlint::frontend {

using ir::Operand;

static int64_t slotNamed(StringRef Name) {
  return static_cast<int64_t>(llvm::xxh3_64bits(Name) >> 32) * 8;
}

// A method and its overriders share a name and parameters, and so a slot.
int64_t UnitBuilder::virtualSlot(const CXXMethodDecl &Method) const {
  std::string Signature =
      isa<CXXDestructorDecl>(Method) ? "~" : Method.getNameAsString();
  Signature += Method.isConst() ? " const" : "";
  for (const ParmVarDecl *Parameter : Method.parameters())
    Signature += "," + Parameter->getType()
                           .getCanonicalType()
                           .getUnqualifiedType()
                           .getAsString();
  return slotNamed(Signature);
}

int64_t UnitBuilder::virtualSlot(const CXXRecordDecl &Base) const {
  return slotNamed("base " +
                   QualType(Context.getCanonicalTagType(&Base)).getAsString());
}

Operand UnitBuilder::virtualTable(const CXXRecordDecl &Class, Part Of) {
  auto [Known, IsNew] =
      (Of == Part::Base ? BaseIndices : Indices)
          .try_emplace(Class.getCanonicalDecl(), Built.Globals.size());
  uint32_t Index = Known->second;
  if (!IsNew)
    return Operand::global(Index);
  Built.Globals.emplace_back();

  CXXFinalOverriderMap Overriders;
  Class.getFinalOverriders(Overriders);
  std::map<int64_t, const CXXMethodDecl *> Slots;
  for (const auto &[Method, BySubobject] : Overriders)
    for (const auto &[Subobject, Finals] : BySubobject)
      if (Finals.size() == 1)
        Slots[virtualSlot(*Method)] = Finals.front().Method;
  ir::Global Table{.Name = "vtable for " + plainName(Class),
                   .IsInternal = true,
                   .IsDefined = true,
                   .IsConst = true,
                   .HasKnownStart = true};
  for (auto [Slot, Method] : Slots)
    Table.Initial.push_back(
        {Slot, 8, Method->isPureVirtual() ? Operand() : function(*Method)});
  if (Of == Part::Whole)
    for (const CXXBaseSpecifier &Base : Class.vbases())
      Table.Initial.push_back(
          {virtualSlot(*Base.getType()->getAsCXXRecordDecl()), 8,
           Operand::constant(baseOffset(Class, Base.getType(), true))});
  std::ranges::sort(Table.Initial, {}, &ir::InitialValue::Offset);
  Built.Globals[Index] = std::move(Table);
  return Operand::global(Index);
}

} // namespace memlint::frontend
