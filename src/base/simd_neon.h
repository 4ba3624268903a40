/* Halves of the wide types on AArch64. NEON's own min and max treat NaN differently, so they are not used. */
#include <arm_neon.h>

typedef float32x4_t F4;
typedef float64x2_t D2;
typedef uint8x16_t Bytes;
enum { BYTE_LANES = 16 };

/* clang-format off */
INLINE unsigned lane_bits(uint32x4_t mask) { return vaddvq_u32(vandq_u32(mask, (uint32x4_t){1, 2, 4, 8})); }

INLINE F4 f4_load(const float *from) { return vld1q_f32(from); }
INLINE void f4_store(float *to, F4 a) { vst1q_f32(to, a); }
INLINE F4 f4_all(float value) { return vdupq_n_f32(value); }
INLINE F4 f4_abs(F4 a) { return vabsq_f32(a); }
INLINE F4 f4_sqrt(F4 a) { return vsqrtq_f32(a); }
INLINE F4 f4_add(F4 a, F4 b) { return vaddq_f32(a, b); }
INLINE F4 f4_div(F4 a, F4 b) { return vdivq_f32(a, b); }
INLINE F4 f4_sub(F4 a, F4 b) { return vsubq_f32(a, b); }
INLINE F4 f4_mul(F4 a, F4 b) { return vmulq_f32(a, b); }
INLINE F4 f4_min(F4 a, F4 b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
INLINE F4 f4_max(F4 a, F4 b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
INLINE unsigned f4_le_bits(F4 a, F4 b) { return lane_bits(vcleq_f32(a, b)); }

INLINE D2 d2(double a, double b) { return (D2){a, b}; }
INLINE D2 d2_load(const double *from) { return vld1q_f64(from); }
INLINE void d2_store(double *to, D2 a) { vst1q_f64(to, a); }
INLINE D2 d2_add(D2 a, D2 b) { return vaddq_f64(a, b); }
INLINE D2 d2_sub(D2 a, D2 b) { return vsubq_f64(a, b); }
INLINE D2 d2_mul(D2 a, D2 b) { return vmulq_f64(a, b); }
INLINE D2 d2_div(D2 a, D2 b) { return vdivq_f64(a, b); }
INLINE D2 d2_min(D2 a, D2 b) { return vbslq_f64(vcltq_f64(a, b), a, b); }
INLINE D2 d2_max(D2 a, D2 b) { return vbslq_f64(vcgtq_f64(a, b), a, b); }
INLINE D2 d2_sqrt(D2 a) { return vsqrtq_f64(a); }
INLINE D2 d2_abs(D2 a) { return vabsq_f64(a); }
INLINE D2 d2_gt(D2 a, D2 b) { return vreinterpretq_f64_u64(vcgtq_f64(a, b)); }
INLINE D2 d2_ge(D2 a, D2 b) { return vreinterpretq_f64_u64(vcgeq_f64(a, b)); }
INLINE D2 d2_and(D2 a, D2 b) { return vreinterpretq_f64_u64(vandq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b))); }
INLINE D2 d2_or(D2 a, D2 b) { return vreinterpretq_f64_u64(vorrq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b))); }
INLINE D2 d2_select(D2 mask, D2 yes, D2 no) { return vbslq_f64(vreinterpretq_u64_f64(mask), yes, no); }
INLINE unsigned d2_bits(D2 mask) { return (unsigned)vaddvq_u64(vandq_u64(vreinterpretq_u64_f64(mask), (uint64x2_t){1, 2})); }

INLINE unsigned u4_top_bits(const uint32_t *words) { return lane_bits(vtstq_u32(vld1q_u32(words), vdupq_n_u32(0x80000000U))); }
INLINE unsigned u4_meet_bits(const uint32_t *words, uint32_t mask) { return lane_bits(vtstq_u32(vld1q_u32(words), vdupq_n_u32(mask))); }

INLINE Bytes bytes_load(const uint8_t *from) { return vld1q_u8(from); }
INLINE Bytes bytes_all(int32_t value) { return vdupq_n_u8((uint8_t)value); }
INLINE Bytes bytes_excess(Bytes a, Bytes b) { return vqsubq_u8(a, b); }
INLINE Bytes bytes_or(Bytes a, Bytes b) { return vorrq_u8(a, b); }
/* clang-format on */

INLINE F4 f4_of_bytes(const uint8_t *from)
{
    uint32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return vcvtq_f32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes)))));
}

INLINE uint32_t bytes_zero_bits(Bytes a)
{
    Bytes bits = vandq_u8(vceqzq_u8(a), (Bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128});
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
