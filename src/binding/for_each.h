/* A loop for the preprocessor. FOR_EACH(macro, context, a, b, c) becomes
 *
 *     macro(context, 3, a) macro(context, 2, b) macro(context, 1, c)
 *
 * for a list of 1 to 32 items. The numbers serve to make a name for each item. */
#ifndef CAROM_BINDING_FOR_EACH_H
#define CAROM_BINDING_FOR_EACH_H

/* clang-format off */
#define FOR_EACH(macro, context, ...) FOR_EACH_PICK(__VA_ARGS__, \
    EACH_32, EACH_31, EACH_30, EACH_29, EACH_28, EACH_27, EACH_26, EACH_25, EACH_24, EACH_23, EACH_22, \
    EACH_21, EACH_20, EACH_19, EACH_18, EACH_17, EACH_16, EACH_15, EACH_14, EACH_13, EACH_12, EACH_11, \
    EACH_10, EACH_9, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, unused)(macro, context, __VA_ARGS__)
#define FOR_EACH_PICK( \
    a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, \
    a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, picked, ...) picked
/* clang-format on */

#define EACH_1(m, c, item) m(c, 1, item)
#define EACH_2(m, c, item, ...) m(c, 2, item) EACH_1(m, c, __VA_ARGS__)
#define EACH_3(m, c, item, ...) m(c, 3, item) EACH_2(m, c, __VA_ARGS__)
#define EACH_4(m, c, item, ...) m(c, 4, item) EACH_3(m, c, __VA_ARGS__)
#define EACH_5(m, c, item, ...) m(c, 5, item) EACH_4(m, c, __VA_ARGS__)
#define EACH_6(m, c, item, ...) m(c, 6, item) EACH_5(m, c, __VA_ARGS__)
#define EACH_7(m, c, item, ...) m(c, 7, item) EACH_6(m, c, __VA_ARGS__)
#define EACH_8(m, c, item, ...) m(c, 8, item) EACH_7(m, c, __VA_ARGS__)
#define EACH_9(m, c, item, ...) m(c, 9, item) EACH_8(m, c, __VA_ARGS__)
#define EACH_10(m, c, item, ...) m(c, 10, item) EACH_9(m, c, __VA_ARGS__)
#define EACH_11(m, c, item, ...) m(c, 11, item) EACH_10(m, c, __VA_ARGS__)
#define EACH_12(m, c, item, ...) m(c, 12, item) EACH_11(m, c, __VA_ARGS__)
#define EACH_13(m, c, item, ...) m(c, 13, item) EACH_12(m, c, __VA_ARGS__)
#define EACH_14(m, c, item, ...) m(c, 14, item) EACH_13(m, c, __VA_ARGS__)
#define EACH_15(m, c, item, ...) m(c, 15, item) EACH_14(m, c, __VA_ARGS__)
#define EACH_16(m, c, item, ...) m(c, 16, item) EACH_15(m, c, __VA_ARGS__)
#define EACH_17(m, c, item, ...) m(c, 17, item) EACH_16(m, c, __VA_ARGS__)
#define EACH_18(m, c, item, ...) m(c, 18, item) EACH_17(m, c, __VA_ARGS__)
#define EACH_19(m, c, item, ...) m(c, 19, item) EACH_18(m, c, __VA_ARGS__)
#define EACH_20(m, c, item, ...) m(c, 20, item) EACH_19(m, c, __VA_ARGS__)
#define EACH_21(m, c, item, ...) m(c, 21, item) EACH_20(m, c, __VA_ARGS__)
#define EACH_22(m, c, item, ...) m(c, 22, item) EACH_21(m, c, __VA_ARGS__)
#define EACH_23(m, c, item, ...) m(c, 23, item) EACH_22(m, c, __VA_ARGS__)
#define EACH_24(m, c, item, ...) m(c, 24, item) EACH_23(m, c, __VA_ARGS__)
#define EACH_25(m, c, item, ...) m(c, 25, item) EACH_24(m, c, __VA_ARGS__)
#define EACH_26(m, c, item, ...) m(c, 26, item) EACH_25(m, c, __VA_ARGS__)
#define EACH_27(m, c, item, ...) m(c, 27, item) EACH_26(m, c, __VA_ARGS__)
#define EACH_28(m, c, item, ...) m(c, 28, item) EACH_27(m, c, __VA_ARGS__)
#define EACH_29(m, c, item, ...) m(c, 29, item) EACH_28(m, c, __VA_ARGS__)
#define EACH_30(m, c, item, ...) m(c, 30, item) EACH_29(m, c, __VA_ARGS__)
#define EACH_31(m, c, item, ...) m(c, 31, item) EACH_30(m, c, __VA_ARGS__)
#define EACH_32(m, c, item, ...) m(c, 32, item) EACH_31(m, c, __VA_ARGS__)

#endif
