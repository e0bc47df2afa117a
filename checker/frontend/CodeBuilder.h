// Appends instructions to a function, and keeps the clean-ups that each way
// out of a scope has to run.

#ifndef MEMLINT_FRONTEND_CODEBUILDER_H
#define MEMLINT_FRONTEND_CODEBUILDER_H

#include "ir/Unit.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <functional>

namespace memlint::frontend {

enum class Label : uint32_t {};

class CodeBuilder {
public:
  explicit CodeBuilder(ir::Function &Built) : Built(Built) {}

  /// Where the instructions emitted next come from.
  ir::Site Here;

  ir::Instruction &emit(ir::Op Does, ir::Operand A = {}, ir::Operand B = {},
                        int64_t Size = 0);
  /// Emits an instruction that has a result.
  ir::Operand produce(ir::Op Does, ir::Operand A = {}, ir::Operand B = {},
                      int64_t Size = 0);
  ir::Instruction &last() { return Built.Code.back(); }
  ir::Operand newRegister();
  ir::Operand newLocal(ir::Local Declared = {});
  uint32_t localCount() const { return Built.Locals.size(); }
  uint32_t registerCount() const { return NextRegister; }

  void move(ir::Operand Register, ir::Operand Value);
  ir::Operand unknown(bool IsPointer = false);
  ir::Operand compute(ir::Arithmetic How, ir::Operand A, ir::Operand B);
  ir::Operand offset(ir::Operand Address, int64_t Bytes);
  ir::Operand loadPointer(ir::Operand Address);
  void storePointer(ir::Operand Address, ir::Operand Value);
  ir::Operand loadWord(ir::Operand Address);
  void storeWord(ir::Operand Address, ir::Operand Value);
  ir::Operand call(ir::Call Made);
  void endStatement(uint32_t FirstDeadRegister);
  void leave(uint32_t FirstLocal, ir::Exit How);

  Label newLabel();
  void place(Label Target);
  void jump(Label Target);
  void branch(ir::Operand Condition, Label Then, Label Else);
  /// Emits an instruction that goes to one of two labels.
  ir::Instruction &fork(ir::Op Does, ir::Operand A, Label Target, Label Other);
  void when(ir::Operand Condition, llvm::function_ref<void()> Then);

  /// Starts a loop whose condition is evaluated at Condition.
  uint32_t beginLoop(Label Condition);
  void testLoop(uint32_t Loop, ir::Operand Again, Label Body, Label Done,
                ir::Operand Counter = {}, ir::Operand Bound = {});
  void endLoop(uint32_t Loop);
  /// Runs Body for each index in [From, To).
  void countFrom(ir::Operand From, ir::Operand To,
                 llvm::function_ref<void(ir::Operand)> Body);

  struct Cleanup {
    std::function<void()> Emit;
    /// For the finished parts of an object under construction.
    bool OnlyOnThrow = false;
    /// The variable, so that returning it in place can skip its destructor.
    const void *Owner = nullptr;
  };
  size_t cleanupDepth() const { return Unwinding.size(); }
  void pushCleanup(Cleanup Pushed);
  void pushHandler(Label Dispatch);
  /// Emits the clean-ups above Depth for a jump out, and keeps them.
  void runCleanups(size_t Depth, const void *Skipped = nullptr);
  /// Emits the clean-ups above Depth and removes them.
  void popCleanups(size_t Depth);
  void throwException(uint32_t Type);

  /// Turns labels into positions.
  void finish();

private:
  struct UnwindEntry {
    Cleanup Action;
    /// Where an exception goes while this is the innermost entry.
    uint32_t Pad = ir::None;
  };
  uint32_t unwindTarget();
  void emitCleanup(const Cleanup &Action);

  ir::Function &Built;
  std::vector<uint32_t> LabelPositions;
  std::vector<UnwindEntry> Unwinding;
  uint32_t NextRegister = 0;
  bool InCleanup = false;
};

} // namespace memlint::frontend

#endif
