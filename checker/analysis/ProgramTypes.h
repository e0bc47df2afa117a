// The types of `program/` that the analysis uses without a qualifier.

#ifndef MEMLINT_ANALYSIS_PROGRAMTYPES_H
#define MEMLINT_ANALYSIS_PROGRAMTYPES_H

#include "program/Point.h"

namespace memlint::analysis {

using program::Frame;
using program::FunctionId;
using program::GlobalId;
using program::LinkedFunction;
using program::LinkedGlobal;
using program::LinkedUnit;
using program::Origin;
using program::Place;
using program::Point;
using program::Program;

} // namespace memlint::analysis

#endif
