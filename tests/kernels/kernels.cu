// Kernels whose values the tests check, as clang and nvcc compile them: see record.py.
//
// Each `probe_` function computes eight words for one thread with no help from the others. The host compiles those too,
// and its results are the reference. The kernels that cooperate are checked against plain loops in compare.rs.

#include <stdint.h>

#if defined(__CUDACC__) || defined(__CUDA__)
#define GPU
#define BOTH __attribute__((device))
#define KERNEL extern "C" __attribute__((global)) void
#define SHARED __attribute__((shared))
#define CONSTANT __attribute__((constant))
#else
#include <initializer_list>
#define BOTH
#define CONSTANT
#endif
#define OUTLINED __attribute__((noinline))

#ifdef __NVCC__
#include <cuda_fp16.h>
#define FN(name) name
#else
#define FN(name) __builtin_##name
#endif

#if defined(GPU) && !defined(__NVCC__)
#include <__clang_cuda_builtin_vars.h>
#define __shfl_xor_sync(mask, value, lane) __nvvm_shfl_sync_bfly_i32(mask, value, lane, 31)
#define __shfl_up_sync(mask, value, delta) __nvvm_shfl_sync_up_i32(mask, value, delta, 0)
#define __ballot_sync __nvvm_vote_ballot_sync
#define __syncthreads_count __nvvm_bar0_popc
#define atomicAdd(at, value) __atomic_fetch_add(at, value, __ATOMIC_RELAXED)
#define atomicMax(at, value) __nvvm_atom_max_gen_i(at, value)
#endif

#ifdef __NVCC__
#define POPCOUNT __popcll
#define LEADING_ZEROS __clz
#else
#define POPCOUNT __builtin_popcountll
#define LEADING_ZEROS __builtin_clz
#endif

template <class To, class From> BOTH To bits(From from) {
  union { From from; To to; } both = {from};
  return both.to;
}

BOTH static uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ull;
  x = (x ^ x >> 27) * 0x94d049bb133111ebull;
  return x ^ x >> 31;
}

BOTH void probe_integers(uint32_t i, uint64_t *out) {
  uint64_t a = mix(i + 1), b = mix(a) >> (i % 60);
  int32_t c = a >> 7, d = (int32_t)b >> (i % 29) | 1;
  out[0] = a / (b | 1) + (int64_t)a % ((int64_t)b | 1);
  out[1] = (int64_t)(c / d) * (c % d) + (uint32_t)c / 7;
  out[2] = (unsigned __int128)a * b >> 64 ^ (uint64_t)((__int128)(int64_t)a * (int64_t)b >> 64);
  out[3] = (int8_t)a * (int16_t)b + (uint8_t)(a >> 9) + (c << 3 >> 20);
  out[4] = POPCOUNT(b) + (LEADING_ZEROS((uint32_t)d) << 8) + ((uint64_t)((uint32_t)c << (i & 31) | (uint32_t)c >> (-i & 31)) << 16);
  out[5] = (c < d ? c : d) ^ ((uint32_t)c > (uint32_t)d ? (uint32_t)c : (uint32_t)d) ^ (uint64_t)(d < 0 ? -(int64_t)d : d) << 32;
  unsigned __int128 wide = ((unsigned __int128)a << 64 | b) + ((unsigned __int128)b << 64 | ~a) * 3;
  out[6] = wide >> 64;
  out[7] = (uint32_t)c >> 24 | ((uint32_t)c >> 8 & 0xff00) | ((uint32_t)c << 8 & 0xff0000) | (uint32_t)c << 24;
}

BOTH void probe_floats(uint32_t i, uint64_t *out) {
  float a = (int32_t)mix(i + 1) * 0x1p-20f, b = (uint32_t)mix(i + 99) * 0x1p-30f + 0.25f;
  double c = (int64_t)mix(i + 7) * 0x1p-40, d = mix(i + 5) * 0x1p-61 + 0.5;
  out[0] = bits<uint32_t>(FN(fmaf)(a, b, -a * b)) | (uint64_t)bits<uint32_t>(a / b) << 32;
  out[1] = bits<uint32_t>(FN(sqrtf)(b)) | (uint64_t)bits<uint32_t>(FN(fminf)(FN(fabsf)(a), 700) - FN(fmaxf)(a, b)) << 32;
  out[2] = bits<uint64_t>(FN(fma)(c, d, 1 / d));
  out[3] = bits<uint64_t>(FN(sqrt)(d) + FN(copysign)(d, c));
  out[4] = (int32_t)a + (int64_t)FN(floor)(c) * 3 + (uint32_t)(b * 1000) + (int32_t)FN(rintf)(a * 2);
  out[5] = bits<uint32_t>((float)c) | (uint64_t)bits<uint32_t>(FN(ceilf)(a) + FN(truncf)(b)) << 32;
  out[6] = bits<uint64_t>((double)a * b);
  out[7] = (a < b) | (c >= a) << 1 | !(a > 0 * b) << 2 | (uint64_t)bits<uint32_t>(a * 0x1p-140f) << 32;
}

struct Pair { int16_t small; double large; uint8_t bytes[3]; };
CONSTANT static const int16_t primes[] = {2, -3, 5, 7, -11, 13, 17, 19};
BOTH static const char *const words[] = {"warp", "lane", "block"};

BOTH OUTLINED static uint32_t fibonacci(uint32_t n) { return n < 2 ? n : fibonacci(n - 1) + 3 * fibonacci(n - 2); }
BOTH OUTLINED static Pair grow(Pair pair, int by) { return {int16_t(pair.small - by), pair.large * by, {pair.bytes[2], 7, pair.bytes[0]}}; }
BOTH OUTLINED static void scatter(int *to, uint32_t i) { for (int k = 0; k < 12; k++) to[(k * 5 + i) % 12] = k * i; }
BOTH OUTLINED static int twice(int x) { return 2 * x; }
BOTH OUTLINED static int square(int x) { return x * x; }
BOTH static int (*const volatile functions[])(int) = {twice, square};

BOTH void probe_control(uint32_t i, uint64_t *out) {
  out[0] = fibonacci(i % 9);
  Pair pair = grow({int16_t(i), 1.5, {uint8_t(i), 2, 3}}, i % 5);
  out[1] = pair.small + pair.bytes[0] * pair.bytes[2] + bits<uint64_t>(pair.large);
  int local[12];
  scatter(local, i);
  out[2] = local[i * 7 % 12] + primes[i % 8];
  uint32_t steps = 0;
  for (uint32_t n = i + 1; n != 1 && steps < 40; steps++) {
    if (n % 11 == 0) break;
    n = n % 2 ? 3 * n + 1 : n / 2;
  }
  out[3] = steps;
  switch (i % 8) {
  case 0: out[4] = twice(i); break;
  case 1: out[4] = square(i);
  case 2: out[5] = fibonacci(3); break;
  case 3: out[5] = mix(i); break;
  case 4: out[4] = 9; return;
  case 6: out[4] = local[3]; break;
  }
  out[6] = functions[i / 3 % 2](i);
  out[7] = words[i % 3][i % 4];
}

#ifdef GPU
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
KERNEL integers(uint64_t *out) { probe_integers(THREAD, out + 8 * THREAD); }
KERNEL floats(uint64_t *out) { probe_floats(THREAD, out + 8 * THREAD); }
KERNEL control(uint64_t *out) { probe_control(THREAD, out + 8 * THREAD); }

struct alignas(16) Four { float x, y, z, w; };
KERNEL vectors(const Four *__restrict__ in, Four *out, float scale) {
  Four v = in[THREAD];
  out[THREAD] = {v.w * scale, v.z, v.y + v.x, -v.x};
}

// An inclusive prefix sum within each block.
KERNEL scan(const int *in, int *out) {
  extern SHARED int totals[];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = in[THREAD];
  for (int delta = 1; delta < 32; delta *= 2) {
    int lower = __shfl_up_sync(~0u, sum, delta);
    if (lane >= delta) sum += lower;
  }
  if (lane == 31) totals[warp] = sum;
  __syncthreads();
  for (int earlier = 0; earlier < warp; earlier++) sum += totals[earlier];
  out[THREAD] = sum;
}

KERNEL tally(const int *in, int *out, int n) {
  SHARED int bins[8];
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  int value = in[THREAD], multiples = __syncthreads_count(value % 3 == 0);
  if (THREAD < n) atomicAdd(&bins[value * value % 8], 1);
  unsigned odd = __ballot_sync(~0u, value % 5 == 1);
  __syncthreads();
  if (threadIdx.x < 8) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(&out[8], multiples);
  if (threadIdx.x % 32 == 0) atomicAdd(&out[9], (int)POPCOUNT(odd));
  atomicMax(&out[10], __shfl_xor_sync(~0u, value, 5) - 2 * (value & 5));
}

KERNEL halves(const float *in, float *out) {
#ifdef __NVCC__
  __half2 x = __floats2half2_rn(in[THREAD] / 7, -in[THREAD]), y = __hfma2(x, x, x);
  out[THREAD] = __half2float(__hadd(__low2half(y), __high2half(x)));
#else
  _Float16 x = in[THREAD] / 7, y = __builtin_fmaf16(x, x, x);
  out[THREAD] = (_Float16)(y + (_Float16)-in[THREAD]);
#endif
}

#ifdef __NVCC__
// CUDA's own library code, which is checked to within its documented error.
KERNEL library(const float *in, double *out) {
  float x = in[THREAD] * 0.37f + 0.1f;
  double *to = out + 8 * THREAD;
  to[0] = sinf(x * 1e5f), to[1] = expf(-x), to[2] = logf(x), to[3] = powf(x, 1.7f);
  to[4] = cos((double)x), to[5] = exp(x / 9.0), to[6] = atan2((double)x, 3.0), to[7] = tanhf(x / 30) + fmodf(x, 1.25f);
}
#endif

#else
#include <stdio.h>

int main() {
  for (auto probe : {probe_integers, probe_floats, probe_control})
    for (uint32_t i = 0; i < 80; i++) {
      uint64_t out[8] = {};
      probe(i, out);
      for (uint64_t word : out) printf("%llx ", (unsigned long long)word);
      puts("");
    }
}
#endif
