// The part of GLSL that the compute kernels use, as CUDA C++. nvidia.py does the rest of the work.

#define FUNCTION __device__ __forceinline__
typedef unsigned uint;

template <class T, int N> struct vec {
    T x, y, z, w;

    vec() = default;
    template <class A> FUNCTION explicit vec(A all) : x(all), y(all), z(all), w(all) {}
    template <class A, int M> FUNCTION explicit vec(vec<A, M> v) : x(v.x), y(v.y), z(v.z), w(v.w) {}
    FUNCTION vec(T x, T y, T z = 0, T w = 0) : x(x), y(y), z(z), w(w) {}

    FUNCTION T &operator[](int i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
    template <int... I> FUNCTION vec<T, sizeof...(I)> swizzle() { return {(*this)[I]...}; }
};
typedef vec<int, 2> ivec2;
typedef vec<int, 4> ivec4;
typedef vec<uint, 2> uvec2;
typedef vec<uint, 3> uvec3;
typedef vec<uint, 4> uvec4;

#define ON_VECTORS template <class T, int N> FUNCTION vec<T, N>
#define ON_MIXED template <class T, int N, class S, class = decltype(int(S()))> FUNCTION vec<T, N>
#define EACH(a, op, b) vec<T, N>(a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w)
#define OPERATOR(op) \
    ON_VECTORS operator op(vec<T, N> a, vec<T, N> b) { return EACH(a, op, b); } \
    ON_MIXED operator op(vec<T, N> a, S b) { return a op vec<T, N>(b); } \
    ON_MIXED operator op(S a, vec<T, N> b) { return vec<T, N>(a) op b; } \
    template <class T, int N, class S> FUNCTION void operator op##=(vec<T, N> &a, S b) { a = a op b; }
OPERATOR(+) OPERATOR(-) OPERATOR(*) OPERATOR(&) OPERATOR(|) OPERATOR(^) OPERATOR(<<) OPERATOR(>>)
ON_VECTORS operator~(vec<T, N> a) { return a ^ ~0u; }
ON_VECTORS operator-(vec<T, N> a) { return 0 - a; }
ON_VECTORS lessThan(vec<T, N> a, vec<T, N> b) { return EACH(a, <, b); }
ON_VECTORS greaterThanEqual(vec<T, N> a, vec<T, N> b) { return EACH(a, >=, b); }
FUNCTION ivec4 bitCount(uvec4 v) { return ivec4(__popc(v.x), __popc(v.y), __popc(v.z), __popc(v.w)); }

typedef unsigned long long usampler2D, uimage2D;

FUNCTION uvec4 texelFetch(usampler2D sampler, ivec2 place, int) {
    uvec4 texel;
    asm("tex.level.2d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}], 0;"
        : "=r"(texel.x), "=r"(texel.y), "=r"(texel.z), "=r"(texel.w)
        : "l"(sampler), "r"(place.x), "r"(place.y));
    return texel;
}

FUNCTION void imageStore(uimage2D image, ivec2 place, uvec4 texel) {
    asm volatile("sust.b.2d.v4.b32.zero [%0, {%1, %2}], {%3, %4, %5, %6};" ::
                 "l"(image), "r"(16 * place.x), "r"(place.y),
                 "r"(texel.x), "r"(texel.y), "r"(texel.z), "r"(texel.w));
}

// Shared memory is read and written a whole uvec4 at a time, as it is in GL.
struct __align__(16) shared_uvec4 : uvec4 {
    FUNCTION void operator=(uvec4 value) { *(uint4 *)this = make_uint4(value.x, value.y, value.z, value.w); }
};

FUNCTION uint subgroupShuffleUp(uint value, uint by) { return __shfl_up_sync(~0u, value, by); }
FUNCTION uint subgroupShuffleDown(uint value, uint by) { return __shfl_down_sync(~0u, value, by); }
FUNCTION void barrier() { __syncthreads(); }
FUNCTION void memoryBarrierShared() {}  // __syncthreads is one too.

#define gl_LocalInvocationID uvec3(threadIdx.x, 0)
#define gl_WorkGroupID uvec3(blockIdx.x, blockIdx.y)
#define gl_GlobalInvocationID uvec3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y)
