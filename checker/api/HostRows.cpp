// The C and C++ libraries, device built-ins, and the intrinsics of the models.

#include "api/Function.h"
#include "api/Library.h"

namespace memlint::api {

using enum Effect;

// clang-format off
static constexpr Row Rows[] = {
    {"malloc valloc", Allocate, "bytes", Family::Malloc, Space::Pageable},
    {"calloc", Allocate, "count bytes", Family::Malloc, Space::Pageable},
    {"aligned_alloc memalign", Allocate, "_ bytes", Family::Malloc, Space::Pageable},
    {"posix_memalign", Allocate, "out _ bytes", Family::Malloc, Space::Pageable},
    {"alloca", Allocate, "bytes", Family::Container, Space::Pageable},
    {"realloc", Reallocate, "ptr bytes", Family::Malloc, Space::Pageable},
    {"free", Release, "ptr", Family::Malloc},
    {"operator-new operator-new[] operator_new", Allocate, "bytes", Family::New, Space::Pageable},
    {"operator-delete operator-delete[] operator_delete", Release, "ptr", Family::New},
    {"exit _exit _Exit quick_exit", Exit, "value"},

    {"memcpy memmove", HostCopy, "dst src bytes"},
    {"memset", HostSet, "dst value bytes"},
    {"memcmp strcmp strncmp", Borrow, "host-in host-in"},
    {"strcpy strncpy strcat", Borrow, "host-out host-in"},
    {"strlen puts fputs fwrite atoi atof", Borrow, "host-in"},
    {"fread fgets sprintf snprintf bzero qsort", Borrow, "host-out"},
    {"read pread recv", Borrow, "_ host-out"},
    {"write pwrite send", Borrow, "_ host-in"},
    {"pthread_setspecific thrust::device_free thrust::device_delete thrust::free "
     "cub::CachingDeviceAllocator::DeviceFree", Escape},

    {"std::copy std::copy_if std::transform std::partial_sum std::reverse_copy", Borrow, "host-in _ host-out"},
    {.Names = "std::transform", .Does = Borrow, .Roles = "host-in _ host-in host-out", .Arity = 5},
    {"std::copy_n", Borrow, "host-in _ host-out"},
    {"std::equal std::mismatch std::inner_product", Borrow, "host-in _ host-in"},
    {"std::accumulate std::reduce std::count std::count_if std::find std::find_if std::all_of std::any_of "
     "std::none_of std::for_each std::max_element std::min_element std::minmax_element std::is_sorted "
     "std::lower_bound std::upper_bound std::binary_search", Borrow, "host-in"},
    {"std::fill std::fill_n std::iota std::generate std::generate_n std::sort std::stable_sort "
     "std::partial_sort std::nth_element std::reverse std::shuffle std::rotate std::unique", Borrow, "host-out"},
    {"std::basic_string::basic_string std::basic_string::assign std::basic_string::append "
     "std::basic_ostream::write", Borrow, "_ host-in"},
    // Without an execution policy, Thrust takes a raw pointer to be the host's.
    {"thrust::reduce thrust::transform_reduce thrust::inner_product thrust::count thrust::count_if thrust::find "
     "thrust::max_element thrust::min_element thrust::minmax_element thrust::copy thrust::transform "
     "thrust::inclusive_scan thrust::exclusive_scan thrust::for_each", Borrow, "host-in"},
    {"thrust::sort thrust::stable_sort thrust::sort_by_key thrust::fill thrust::fill_n thrust::sequence "
     "thrust::generate thrust::reverse thrust::unique", Borrow, "host-out"},
    {"std::basic_istream::read", Borrow, "_ host-out"},
    {"std::basic_string::data std::basic_string::c_str std::basic_string::operator[]", Locate, "", {}, Space::Pageable},

    {"atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd atomicOr "
     "atomicXor atomicAdd_block "
     "__stcs __stcg __stwb __stwt", Borrow, "host-out"},
    {"__ldg __ldcs __ldcg __ldca", Borrow, "host-in"},

    {intrinsic::NewHostStorage, Allocate, "bytes", Family::Container, Space::Pageable},
    {intrinsic::NewDeviceStorage, Allocate, "bytes", Family::Container, Space::Device},
    {intrinsic::NewStorage, Allocate, "bytes", Family::Container},
    {intrinsic::IsHostStorage, Locate, "ptr", Family::Container, Space::Pageable},
    {intrinsic::IsDeviceStorage, Locate, "ptr", Family::Container, Space::Device},
    {intrinsic::ReleaseStorage, Release, "ptr", Family::Container},
    {intrinsic::ResizeStorage, Resize, "ptr bytes"},
    {intrinsic::FillStorage, Fill, "ptr value"},
    {intrinsic::ReadOnHost, Borrow, "host-in"},
    {intrinsic::Escape, Escape},
    {intrinsic::AskPageableAccess, QueryAttribute},
};
// clang-format on

llvm::ArrayRef<Row> hostRows() { return Rows; }

} // namespace memlint::api
