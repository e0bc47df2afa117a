/* The fields that CUDA 13 removed. This text stands inside cudaDeviceProp. */

int clockRate;
int computeMode;
int cooperativeMultiDeviceLaunch;
int deviceOverlap;
int kernelExecTimeoutEnabled;
int maxTexture1DLinear;
int memoryClockRate;
int singleToDoublePrecisionPerfRatio;
