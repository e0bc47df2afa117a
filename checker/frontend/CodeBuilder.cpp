#include "frontend/CodeBuilder.h"

#include "llvm/Support/SaveAndRestore.h"

#include <algorithm>

namespace memlint::frontend {

using ir::Op;
using ir::Operand;

static constexpr int64_t WordSize = 8;

ir::Instruction &CodeBuilder::emit(Op Does, Operand A, Operand B,
                                   int64_t Size) {
  return Built.Code.emplace_back(ir::Instruction{
      .Does = Does, .A = A, .B = B, .Size = Size, .Where = Here});
}

Operand CodeBuilder::produce(Op Does, Operand A, Operand B, int64_t Size) {
  Operand Result = newRegister();
  emit(Does, A, B, Size).Result = Result.index();
  return Result;
}

Operand CodeBuilder::newRegister() {
  Built.Registers = std::max(Built.Registers, NextRegister + 1);
  return Operand::reg(NextRegister++);
}

Operand CodeBuilder::newLocal(ir::Local Declared) {
  Built.Locals.push_back(std::move(Declared));
  return Operand::local(Built.Locals.size() - 1);
}

void CodeBuilder::move(Operand Register, Operand Value) {
  emit(Op::Move, Value).Result = Register.index();
}

Operand CodeBuilder::unknown(bool IsPointer) {
  Operand Result = produce(Op::Unknown);
  last().IsPointer = IsPointer;
  return Result;
}

Operand CodeBuilder::compute(ir::Arithmetic How, Operand A, Operand B) {
  Operand Result = produce(Op::Compute, A, B);
  last().Detail = static_cast<uint8_t>(How);
  return Result;
}

Operand CodeBuilder::offset(Operand Address, int64_t Bytes) {
  return Bytes == 0 ? Address : produce(Op::Field, Address, {}, Bytes);
}

Operand CodeBuilder::loadWord(Operand Address) {
  return produce(Op::Load, Address, {}, WordSize);
}

void CodeBuilder::storeWord(Operand Address, Operand Value) {
  emit(Op::Store, Address, Value, WordSize);
}

Operand CodeBuilder::loadPointer(Operand Address) {
  Operand Result = loadWord(Address);
  last().IsPointer = true;
  return Result;
}

void CodeBuilder::storePointer(Operand Address, Operand Value) {
  storeWord(Address, Value);
  last().IsPointer = true;
}

Operand CodeBuilder::call(ir::Call Made) {
  Made.Unwind = InCleanup ? ir::None : unwindTarget();
  Built.Calls.push_back(std::move(Made));
  Operand Result = produce(Op::Call);
  last().Extra = Built.Calls.size() - 1;
  return Result;
}

void CodeBuilder::endStatement(uint32_t FirstDeadRegister) {
  emit(Op::EndStatement).Extra = FirstDeadRegister;
  NextRegister = FirstDeadRegister;
}

void CodeBuilder::leave(uint32_t FirstLocal, ir::Exit How) {
  if (FirstLocal >= localCount())
    return;
  emit(Op::Leave).Extra = FirstLocal;
  last().Detail = static_cast<uint8_t>(How);
}

Label CodeBuilder::newLabel() {
  LabelPositions.push_back(ir::None);
  return static_cast<Label>(LabelPositions.size() - 1);
}

void CodeBuilder::place(Label Target) {
  LabelPositions[static_cast<uint32_t>(Target)] = Built.Code.size();
}

void CodeBuilder::jump(Label Target) {
  emit(Op::Jump).Target = static_cast<uint32_t>(Target);
}

ir::Instruction &CodeBuilder::fork(Op Does, Operand A, Label Target,
                                   Label Other) {
  ir::Instruction &Step = emit(Does, A);
  Step.Target = static_cast<uint32_t>(Target);
  Step.Other = static_cast<uint32_t>(Other);
  return Step;
}

void CodeBuilder::branch(Operand Condition, Label Then, Label Else) {
  fork(Op::Branch, Condition, Then, Else);
}

void CodeBuilder::when(Operand Condition, llvm::function_ref<void()> Then) {
  Label Taken = newLabel();
  Label Done = newLabel();
  branch(Condition, Taken, Done);
  place(Taken);
  Then();
  place(Done);
}

uint32_t CodeBuilder::beginLoop(Label Condition) {
  Built.Loops.push_back({.Condition = static_cast<uint32_t>(Condition),
                         .Begin = static_cast<uint32_t>(Built.Code.size())});
  return Built.Loops.size() - 1;
}

void CodeBuilder::testLoop(uint32_t Loop, Operand Again, Label Body, Label Done,
                           Operand Counter, Operand Bound) {
  Built.Loops[Loop].Counter = Counter;
  Built.Loops[Loop].Bound = Bound;
  fork(Op::LoopTest, Again, Body, Done).Extra = Loop;
}

void CodeBuilder::endLoop(uint32_t Loop) {
  Built.Loops[Loop].End = Built.Code.size();
}

void CodeBuilder::countFrom(Operand From, Operand To,
                            llvm::function_ref<void(Operand)> Body) {
  Operand Counter = newLocal({.Size = WordSize});
  storeWord(Counter, From);
  Label Condition = newLabel();
  Label Turn = newLabel();
  Label Done = newLabel();
  uint32_t Loop = beginLoop(Condition);
  place(Condition);
  Operand Index = loadWord(Counter);
  testLoop(Loop, compute(ir::Arithmetic::Less, Index, To), Turn, Done, Index,
           To);
  place(Turn);
  Body(Index);
  storeWord(Counter, compute(ir::Arithmetic::Add, Index, Operand::constant(1)));
  jump(Condition);
  endLoop(Loop);
  place(Done);
}

void CodeBuilder::pushCleanup(Cleanup Pushed) {
  Unwinding.push_back({std::move(Pushed)});
}

void CodeBuilder::pushHandler(Label Dispatch) {
  Unwinding.push_back({{}, static_cast<uint32_t>(Dispatch)});
}

void CodeBuilder::emitCleanup(const Cleanup &Action) {
  llvm::SaveAndRestore Guard(InCleanup, true);
  Action.Emit();
}

void CodeBuilder::runCleanups(size_t Depth, const void *Skipped) {
  for (size_t Index = Unwinding.size(); Index-- > Depth;) {
    Cleanup Action = Unwinding[Index].Action;
    if (Action.Emit && !Action.OnlyOnThrow &&
        (!Skipped || Action.Owner != Skipped))
      emitCleanup(Action);
  }
}

void CodeBuilder::popCleanups(size_t Depth) {
  runCleanups(Depth);
  // Pads go right behind their scope, where paths in an enclosing loop meet.
  while (Unwinding.size() > Depth) {
    UnwindEntry Entry = std::move(Unwinding.back());
    Unwinding.pop_back();
    if (Entry.Pad == ir::None || !Entry.Action.Emit)
      continue;
    Label Behind = newLabel();
    jump(Behind);
    place(static_cast<Label>(Entry.Pad));
    emitCleanup(Entry.Action);
    throwException(ir::None);
    place(Behind);
  }
}

uint32_t CodeBuilder::unwindTarget() {
  if (Unwinding.empty())
    return ir::None;
  if (Unwinding.back().Pad == ir::None)
    Unwinding.back().Pad = static_cast<uint32_t>(newLabel());
  return Unwinding.back().Pad;
}

void CodeBuilder::throwException(uint32_t Type) {
  uint32_t Target = unwindTarget();
  emit(Op::Throw).Extra = Type;
  last().Target = Target;
}

void CodeBuilder::finish() {
  emit(Op::Stop);
  auto Resolve = [&](uint32_t &Target) {
    if (Target == ir::None)
      return;
    // A label is missing only in code that did not compile.
    Target = std::min<uint32_t>(LabelPositions[Target], Built.Code.size() - 1);
    Built.Code[Target].IsLabel = true;
  };
  for (ir::Instruction &Step : Built.Code) {
    Resolve(Step.Target);
    Resolve(Step.Other);
  }
  for (ir::Call &Made : Built.Calls)
    Resolve(Made.Unwind);
  for (ir::Loop &Each : Built.Loops)
    Resolve(Each.Condition);
}

} // namespace memlint::frontend
