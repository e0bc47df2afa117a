/* Runtime functions that a later toolkit removed or gave other parameters. */

#pragma once

#ifdef __cplusplus
#define __CUDA_MEMLINT_OVERLOAD extern "C++"
#define __CUDA_MEMLINT_DEFAULT(__value) = __value
extern "C" {
#else
#define __CUDA_MEMLINT_OVERLOAD __attribute__((overloadable))
#define __CUDA_MEMLINT_DEFAULT(__value)
#endif

#if CUDART_VERSION >= 13000
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadSetLimit(enum cudaLimit, size_t);
cudaError_t cudaThreadGetLimit(size_t *, enum cudaLimit);
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache);
cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *);

__CUDA_MEMLINT_OVERLOAD cudaError_t cudaMemPrefetchAsync(
    const void *, size_t, int, cudaStream_t __CUDA_MEMLINT_DEFAULT(0));
__CUDA_MEMLINT_OVERLOAD cudaError_t cudaMemAdvise(const void *, size_t,
                                                  enum cudaMemoryAdvise, int);
__CUDA_MEMLINT_OVERLOAD cudaError_t cudaGraphAddDependencies(
    cudaGraph_t, const cudaGraphNode_t *, const cudaGraphNode_t *, size_t);
__CUDA_MEMLINT_OVERLOAD cudaError_t cudaGraphRemoveDependencies(
    cudaGraph_t, const cudaGraphNode_t *, const cudaGraphNode_t *, size_t);
__CUDA_MEMLINT_OVERLOAD cudaError_t cudaGraphGetEdges(cudaGraph_t,
                                                      cudaGraphNode_t *,
                                                      cudaGraphNode_t *,
                                                      size_t *);
__CUDA_MEMLINT_OVERLOAD cudaError_t
cudaGraphAddNode(cudaGraphNode_t *, cudaGraph_t, const cudaGraphNode_t *,
                 size_t, struct cudaGraphNodeParams *);
__CUDA_MEMLINT_OVERLOAD cudaError_t cudaStreamUpdateCaptureDependencies(
    cudaStream_t, cudaGraphNode_t *, size_t, unsigned);
__CUDA_MEMLINT_OVERLOAD cudaError_t cudaStreamGetCaptureInfo(
    cudaStream_t, enum cudaStreamCaptureStatus *, unsigned long long *,
    cudaGraph_t *, const cudaGraphNode_t **, size_t *);
#endif

#ifdef __cplusplus
}
#endif
#undef __CUDA_MEMLINT_OVERLOAD
#undef __CUDA_MEMLINT_DEFAULT
