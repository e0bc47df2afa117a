#ifndef MEMLINT_IR_PRINTER_H
#define MEMLINT_IR_PRINTER_H

#include "ir/Unit.h"

#include "llvm/Support/raw_ostream.h"

namespace memlint::ir {

/// Prints the unit for people, as `--dump-ir` shows it.
void print(const Unit &Source, llvm::raw_ostream &Out);

} // namespace memlint::ir

#endif
