#include "Machines.h"

namespace mirfix::test {
namespace {

Machine hexagon() {
  return {
      "Hexagon",
      "hexagon",
      {"$r0", "$r1", "$r2", "$r3", "$r16", "$r17", "$r18", "$r19"},
      {"$d0", "$d1", "$d8", "$d9"},
      "$p0",
      "intregs",
      "doubleregs",
      "isub_lo",
      "isub_hi",
      ">h = A2_tfrsi 1",
      ">c = C2_cmpgti $r29, 0",
      {">h = A2_add <h, <h", ">p = A2_addp <p, <p", ">p = A2_combinew <h, <h",
       "S2_storeri_io $r29, 0, <h", "S2_storerd_io $r29, 0, <p",
       ">c = C2_cmpgti <h, 0"},
      {">h = A2_paddit <c, <h, 1, implicit &",
       "S2_pstorerit_io <c, $r29, 0, <h"},
      "J2_call @g, hexagoncsr, implicit-def dead $pc, implicit-def dead $r31, "
      "implicit $r29, implicit <h",
      "J2_jumpt <c, @, implicit-def dead $pc",
      "J2_jump @, implicit-def dead $pc",
      "PS_jmpret $r31, implicit-def dead $pc, implicit <p",
      "",
      true,
      true};
}

Machine arm() {
  return {"ARM",
          "armv7-none-eabihf",
          {"$s0", "$s1", "$s2", "$s3", "$s16", "$s17", "$s18", "$s19"},
          {"$d0", "$d1", "$d8", "$d9"},
          "$cpsr",
          "spr",
          "dpr_vfp2",
          "ssub_0",
          "ssub_1",
          ">h = FCONSTS 1, 14, $noreg",
          "CMPri $sp, 0, 14, $noreg, implicit-def >c",
          {">h = VMOVS <h, 14, $noreg", ">p = VORRd <p, <p, 14, $noreg",
           "VSTRS <h, $sp, 0, 14, $noreg", "VSTRD <p, $sp, 0, 14, $noreg",
           ">p = VLDRD $sp, 0, 14, $noreg"},
          {">h = VMOVS <h, 0, <c, implicit &", "VSTRD <p, $sp, 0, 1, <c"},
          "BL @g, csr_aapcs, implicit-def dead $lr, implicit $sp, implicit <h",
          "Bcc @, 0, <c",
          "B @",
          "BX_RET 14, $noreg, implicit <p",
          "",
          false};
}

Machine thumb() {
  Machine Thumb = arm();
  Thumb.Name = "Thumb";
  Thumb.Triple = "thumbv7-none-eabihf";
  Thumb.SetCondition = "t2CMPri $sp, 0, 14, $noreg, implicit-def >c";
  Thumb.Call = "tBL 14, $noreg, @g, csr_aapcs, implicit-def dead $lr, implicit "
               "$sp, implicit <h";
  Thumb.Branch = "t2Bcc @, 0, <c";
  Thumb.Jump = "t2B @, 14, $noreg";
  Thumb.Return = "tBX_RET 14, $noreg, implicit <p";
  Thumb.GroupHead = "t2IT 0, 4, implicit-def $itstate";
  return Thumb;
}

Machine blackfin() {
  std::string Flags = ", implicit-def $az, implicit-def $an, implicit-def $ac0";
  std::string Overflow = ", implicit-def $v, implicit-def $vs";
  return {"Blackfin",
          "bfin",
          {"$r0l", "$r0h", "$r1l", "$r1h", "$r4l", "$r4h", "$r5l", "$r5h"},
          {"$r0", "$r1", "$r4", "$r5"},
          "$cc",
          "d16",
          "d",
          "lo16",
          "hi16",
          ">h = LOAD16i 1",
          ">c = SETEQpi $sp, 0",
          {">h = ADD16 <h, <h" + Flags + Overflow,
           ">p = ADD <p, <p" + Flags + Overflow, "STORE16pi <h, $sp",
           "STORE32p <p, $sp, 0", ">c = SETEQdi <p, 0" + Flags},
          {},
          "CALLa @g, csr_bfin, implicit-def $rets, implicit $sp, implicit <p",
          "JUMPcc <c, @",
          "JUMPa @",
          "RTS implicit $rets, implicit <p",
          "",
          true,
          true};
}

} // namespace

const std::vector<Machine> &machines() {
  static const std::vector<Machine> All{hexagon(), arm(), thumb(), blackfin()};
  return All;
}

} // namespace mirfix::test
