// A place where a limit dropped part of the analysis.

#ifndef MEMLINT_REPORT_CUT_H
#define MEMLINT_REPORT_CUT_H

#include "report/Finding.h"

namespace memlint {

struct Cut {
  /// The function's name in its definition.
  Location Where;
  /// A word that stays the same from release to release, such as "steps".
  std::string Limit;
  std::string Function;
  std::string Message;
  /// Where it first happened, when that is known.
  std::vector<Note> Notes;
};

} // namespace memlint

#endif
