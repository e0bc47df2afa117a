/* Driver functions that CUDA 13 gave other parameters. */

#pragma once

#if CUDA_VERSION >= 13000
#ifdef __cplusplus
extern "C++"
#else
__attribute__((overloadable))
#endif
    CUresult cuCtxCreate(CUcontext *, unsigned, CUdevice);
#endif
