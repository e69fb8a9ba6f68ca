//! The corners of the PTX ISA that compiled test kernels do not reach.

use itertools::Itertools;

use crate::{kernel, run, words};

fn check(register: &str, store: &str, cases: &[(&str, u64)]) {
    for (code, expected) in cases {
        let body = format!("{}; st.global.{store} [%rd0], {register};", code.replace('D', register));
        assert_eq!(format!("{:#x}", words(&run(&kernel("v100", 1, &body)))[0]), format!("{expected:#x}"), "{code}");
    }
}

#[test]
fn integers() {
    check(
        "%r1",
        "u32",
        &[
            ("add.sat.s32 D, 0x7fffffff, 1", 0x7fff_ffff),
            ("sub.sat.s32 D, -2147483647, 9", 0x8000_0000),
            ("mul.hi.s32 D, -2, 3", 0xffff_ffff),
            ("mul24.hi.s32 D, 0xffffff, 0x10000", 0xffff_ffff),
            ("mad24.lo.u32 D, 0x1000002, 3, 1", 7),
            ("div.s32 D, -2147483648, -1", 0x8000_0000),
            ("rem.s32 D, -7, 3", 0xffff_ffff),
            ("shr.s32 D, -8, 100", 0xffff_ffff),
            ("shl.b32 D, 1, 32", 0),
            ("sad.s32 D, -3, 4, 10", 17),
            ("bfe.s32 D, 0xf00, 8, 4", 0xffff_ffff),
            ("bfe.u32 D, 0xf0000000, 28, 9", 0xf),
            ("bfi.b32 D, 0xf, 0x1000, 4, 2", 0x1030),
            ("bfind.s32 D, -5", 2),
            ("bfind.shiftamt.u32 D, 0", 0xffff_ffff),
            ("brev.b32 D, 6", 0x6000_0000),
            ("clz.b64 D, 1", 63),
            ("prmt.b32 D, 0x03020180, 0x07060504, 0x8714", 0xff07_0104),
            ("lop3.b32 D, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a),
            ("shf.r.clamp.b32 D, 1, 2, 40", 2),
            ("shf.l.wrap.b32 D, 0x80000000, 1, 33", 3),
            ("dp4a.s32.u32 D, 0x000000ff, 0x000000ff, 1", 0xffff_ff02),
            ("sub.cc.u32 %r2, 0, 1; subc.u32 D, 5, 1", 3),
            ("mad.lo.cc.u32 %r2, 0xffffffff, 1, 1; madc.hi.u32 D, 0x80000000, 4, 10", 13),
            ("cvt.sat.s8.s32 D, 300", 127),
            ("cvt.s32.s8 D, 0x180", 0xffff_ff80),
            ("slct.u32.s32 D, 1, 2, -1", 2),
            ("set.lt.u32.s32 D, -1, 0", 0xffff_ffff),
            (
                "setp.lo.u32 %p1|%p2, -1, 0; setp.eq.and.s32 %p3, 1, 1, !%p1; and.pred %p1, %p2, %p3; selp.u32 D, 7, 8, %p1",
                7,
            ),
            ("mov.b32 {%h1, %h2}, 0x12345678; mov.b32 D, {%h2, %h1}", 0x5678_1234),
            ("mov.b64 {_, D}, 0x1122334455667788", 0x1122_3344),
        ],
    );
}

#[test]
fn singles_and_halves() {
    check(
        "%r1",
        "u32",
        &[
            ("add.rp.f32 D, 1.0, 1e-30", 0x3f80_0001),
            ("sub.rz.f32 D, 1.0, 1e-30", 0x3f7f_ffff),
            ("div.rm.f32 D, 1.0, 3.0", 0x3eaa_aaaa),
            ("sqrt.rp.f32 D, 2.0", 0x3fb5_04f4),
            ("sqrt.rz.f32 D, 5.0", 0x400f_1bbc),
            // Rounded once: with two roundings this is 0.
            ("mad.rn.f32 D, 0f3f800001, 0f3f800001, 0fbf800002", 0x2880_0000),
            ("mul.ftz.f32 D, 0f80800000, 0.5", 0x8000_0000),
            ("add.sat.f32 D, 0.75, 0.75", 0x3f80_0000),
            ("add.sat.f32 D, 0f7fc00000, 0.5", 0),
            ("sub.f32 D, 0f7f800000, 0f7f800000", 0x7fff_ffff),
            ("min.f32 D, 0f7fc00000, 2.0", 0x4000_0000),
            ("max.f32 D, 2.0, 0f7fc00000", 0x4000_0000),
            ("max.NaN.f32 D, 0f7fc00000, 2.0", 0x7fff_ffff),
            ("min.f32 D, 0.0, 0f80000000", 0x8000_0000),
            ("ex2.approx.f32 D, 3.0", 0x4100_0000),
            ("cvt.rzi.s32.f32 D, 1e20", 0x7fff_ffff),
            ("cvt.rni.u32.f32 D, -2.5", 0),
            ("cvt.rni.s32.f32 D, 2.5", 2),
            ("cvt.rzi.s32.f32 D, 0f7fc00000", 0),
            ("cvt.rz.f32.u32 D, 0xffffffff", 0x4f7f_ffff),
            ("cvt.rn.f16x2.f32 D, 1.0, 70000.0", 0x3c00_7c00),
            ("cvt.rn.bf16x2.f32 D, 1.0, -2.0", 0x3f80_c000),
            ("mov.b32 %r2, 0x3c004000; fma.rn.f16x2 D, %r2, %r2, %r2", 0x4000_4600),
            ("setp.ltu.f32 %p1, 0f7fc00000, 1.0; selp.u32 D, 1, 0, %p1", 1),
            ("setp.ne.f32 %p1, 0f7fc00000, 1.0; selp.u32 D, 1, 0, %p1", 0),
            ("testp.subnormal.f32 %p1, 0f00000001; selp.u32 D, 1, 0, %p1", 1),
        ],
    );
}

#[test]
fn doubles_and_memory() {
    check(
        "%rd1",
        "u64",
        &[
            ("mul.wide.s32 D, -2, 0x40000000", 0xffff_ffff_8000_0000),
            ("mul.hi.u64 D, -1, -1", 0xffff_ffff_ffff_fffe),
            ("rcp.rp.f64 D, 3.0", 0x3fd5_5555_5555_5556),
            ("sqrt.rm.f64 D, 2.0", 0x3ff6_a09e_667f_3bcc),
            ("cvt.rn.f64.u64 D, -1", 0x43f0_0000_0000_0000),
            ("st.shared.u8 [words+1], 0x80; ld.shared.s8 D, [words+1]", 0xffff_ffff_ffff_ff80),
            ("cvta.shared.u64 %rd2, words; st.v2.u32 [%rd2+8], {1, 2}; ld.shared.u64 D, [words+8]", 0x2_0000_0001),
            (
                "atom.shared.cas.b32 %r1, [words], 0, 5; atom.shared.inc.u32 %r1, [words], 5; red.shared.dec.u32 [words], 9; ld.shared.u64 D, [words]",
                9,
            ),
        ],
    );
}

#[test]
fn lanes_see_each_other() {
    let lanes = |code: &str| words(&run(&kernel("v100", 32, &format!("{code}; st.global.u32 [%rd0], %r1;"))));
    let each = |value: fn(u64) -> u64| (0..32).map(value).collect_vec();
    assert_eq!(
        lanes("shfl.sync.down.b32 %r1, %r0, 3, 0x181f, -1"),
        each(|lane| if lane % 8 < 5 { lane + 3 } else { lane })
    );
    assert_eq!(lanes("shfl.sync.idx.b32 %r1, %r0, 18, 0x101f, -1"), each(|lane| lane / 16 * 16 + 2));
    assert_eq!(
        lanes("shfl.sync.up.b32 %r2|%p1, %r0, 2, 0, -1; selp.u32 %r1, %r2, 99, %p1"),
        each(|lane| lane.checked_sub(2).unwrap_or(99))
    );
    assert_eq!(lanes("and.b32 %r2, %r0, 1; match.any.sync.b32 %r1, %r2, -1"), each(|lane| 0x5555_5555 << (lane % 2)));
    assert_eq!(lanes("redux.sync.add.u32 %r1, %r0, -1"), [496; 32]);
    assert_eq!(lanes("setp.lt.u32 %p1, %r0, 4; vote.sync.ballot.b32 %r1, !%p1, 0xff"), [0xf0; 32]);
    assert_eq!(lanes("mov.u32 %r1, %lanemask_ge"), each(|lane| 0xffff_ffff << lane & 0xffff_ffff));
    // Both sides of a branch see only their own lanes, and then all are together again.
    let sides = "setp.lt.u32 %p1, %r0, 8; @%p1 bra LOW; activemask.b32 %r1; bra JOIN; LOW: activemask.b32 %r1; JOIN: activemask.b32 %r2; xor.b32 %r1, %r1, %r2";
    assert_eq!(lanes(sides), each(|lane| if lane < 8 { 0xffff_ff00 } else { 0xff }));
}

#[test]
fn a_structures_fields_may_end_in_e_or_have_exponents() {
    let mut scenario = crate::kernel("v100", 1, "ld.param.u64 %rd1, [out+8]; st.global.u64 [%rd0], %rd1;");
    scenario.source = scenario.source.replace(".param .u64 out", ".param .align 8 .b8 out[16]");
    scenario.launch.arguments = Some(vec!["buf:u64:1:zero+u32:0xfe+f32:1e+0".to_owned()]);
    assert_eq!(crate::words(&crate::run(&scenario)), [0x3f80_0000_0000_00fe]);
}
