// RUN: findings --checks='-*,cuda-constant-size' %s | %{only}

extern __constant__ char elsewhere[40000];
__device__ char notConstant[70000];
__constant__ float first[8192];
__constant__ float exactlyFull[8192];
__constant__ char crosses; // CHECK: :[[@LINE]]: [cuda-constant-size] {{.*}}'crosses'{{.*}}65537
// CHECK: :[[@LINE-3]]: note: {{.*}}'first'{{.*}}32768
__constant__ char later;
