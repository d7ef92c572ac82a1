"""The operands of each Hexagon opcode that has a case.

A line is `OPCODES : OPERANDS`. A `~` in a name stands for nothing, and for `new` with a
predicate from the same packet. The operands are:

    R D P M V W  a result: word, pair, predicate, modifier, vector, vector pair
    A            a result that is an address
    r d p m v w  an input of those kinds
    f g          a single and a double float
    x            the first result's old value
    again        the previous input, undefined
    new          a word from the same packet; `vnew` is a vector
    ? ?new       the predicate
    s8 u6:2 -1   an immediate, signed or not, with its bits and its shift
    io rr ...    the operands of an addressing mode; see `Builder.address`
    block        where a jump goes
    +usr -usr    an implicit def and use
"""

SCALAR = """
A2_nop :
A2_{tfr,sxtb,sxth,zxtb,zxth,aslh,asrh,abs,swiz} S2_{cl0,cl1,clb,ct0,ct1,brev,vsplatrb} : R r
A2_{satb,satub,sath,satuh,negsat,abssat} : R r +usr_ovf
A2_sat : R d +usr_ovf
A2_{tfr,abs,neg,not}p S2_brevp : D d
S2_{cl0,cl1,clb,ct0,ct1}p S5_popcountp S2_vtrun{e,o}hb : R d
A2_sxtw S2_vsplatrh S6_vsplatrbp S2_v{zxtbh,zxthw,sxthw} : D r
A2_tfr{t,f}~ A4_p{sxtb,sxth,zxtb,zxth,aslh,asrh}{t,f}~ : R ? r
A2_tfrp{t,f}~ : D ? d
C2_tfrpr : R p
C2_tfrrp : P r
A2_tfrrcr : M r
A2_tfrcrr : R m
A2_tfrsi : R s32
A2_tfrpi : D s8
A2_tfri{l,h} : R x u16
C4_addipc : A pcrel
C2_cmove~i{t,f} : R ? s32
A2_combinew M2_dpmpy{ss,uu}_s0 M2_mpy{,u}d_{l,h}{l,h}_s{0,1} A4_bitsplit : D r r
A2_combineii : D s32 s8
A4_combineii : D s8 u31
A4_combineir : D s32 r
A4_combineri : D r s32
C2_ccombinew~{t,f} : D ? r r
C2_mux : R p r r
C2_muxii : R p s32 s8
C2_muxir : R p r s32
C2_muxri : R p s32 r
C2_vmux : D p d d
C2_mask : D p

A2_{add,sub,and,or,xor,min,minu,max,maxu,svaddh,svsubh} A4_{andn,orn,rcmpeq,rcmpneq} : R r r
A2_combine_{l,h}{l,h} A2_{add,sub}h_l16_{l,h}l A2_{add,sub}h_h16_{l,h}{l,h} : R r r
A2_{add,sub}sat A2_{add,sub}h_l16_sat_{l,h}l A2_{add,sub}h_h16_sat_{l,h}{l,h} : R r r +usr_ovf
A2_p{add,sub,and,or,xor}{t,f}~ : R ? r r
A2_paddi{t,f}~ : R ? r s32
A2_{addi,andir,orir} A4_rcmp{eq,neq}i : R r s32
A2_subri : R s32 r
A2_{add,sub,and,or,xor,min,minu,max,maxu}p A4_{andn,orn}p A2_addsp{l,h} : D d d
A2_v{add,sub}{ub,h,w} : D d d
A2_addsp : D r d
A2_v{max,min}{,u}{b,h,w} : D d d
A4_{add,sub}p_c : D P d d carry
S4_addaddi : R r r s32
S4_subaddi : R r s32 r
M2_{acci,nacci,subacc,xor_xacc} M4_{and,or}_{and,andn,or,xor} M4_xor_{and,andn,or} : R x r r
M2_{,n}accii S4_or_{andi,ori} : R x r s32
S4_or_andix : R r x s32
M4_xor_xacc : D x d d

C2_cmp{eq,gt,gtu} C4_cmp{neq,lte,lteu} A4_cmp{b,h}{eq,gt,gtu} : P r r
C2_bits{clr,set} C4_nbits{clr,set} S2_tstbit_r S4_ntstbit_r : P r r
C2_cmp{eq,gt}i C4_cmp{neq,lte}i A4_cmph{eq,gt}i : P r s32
C2_cmpgtui C4_cmplteui A4_cmp{b,h}gtui : P r u31
A4_cmpbeqi : P r u8
A4_cmpbgti : P r s8
C2_bitsclri C4_nbitsclri : P r u6
S2_tstbit_i S4_ntstbit_i : P r u5
C2_cmp{eq,gt,gtu}p A2_vcmp{w,h}{eq,gt,gtu} A2_vcmpb{eq,gtu} A4_vcmpbgt : P d d
A4_vcmpbeqi : P d u8
A4_vcmpbgti : P d s8
A4_vcmpbgtui : P d u7
C2_{not,any8,all8,pxfer_map} : P p
C2_{and,or,xor,andn,orn} : P p p
C2_{xor,andn,orn} : P p again
C4_{and,or}_{and,andn,or,orn} : P p p p
C2_vitpack : R p p

S2_{asl,lsr,asr}_i_r S6_rol_i_r S2_asr_i_r_rnd S2_{set,clr,toggle}bit_i : R r u5
S2_asl_i_r_sat : R r u5 +usr_ovf
S2_{asl,lsr,asr}_i_r_{acc,nac,and,or} S2_{asl,lsr}_i_r_xacc : R x r u5
S6_rol_i_r_{acc,nac,and,or,xacc} : R x r u5
S2_{asl,lsr,asr}_i_p S6_rol_i_p S2_asr_i_p_rnd : D d u6
S2_{asl,lsr,asr}_i_p_{acc,nac,and,or} S2_{asl,lsr}_i_p_xacc : D x d u6
S6_rol_i_p_{acc,nac,and,or,xacc} : D x d u6
S2_{a,l}s{l,r}_r_r S2_{set,clr,toggle}bit_r S4_parity : R r r
S2_{a,l}s{l,r}_r_r_{acc,nac,and,or} : R x r r
S2_{a,l}s{l,r}_r_p : D d r
S2_{a,l}s{l,r}_r_p_{acc,nac,and,or,xor} : D x d r
S4_{add,sub,and,or}i_{asl,lsr}_ri : R u31 x u5
S2_addasl_rrri : R r r u3
S4_lsli : R s6 r
S2_extractu S4_extract : R r u5 u5
S2_extractup S4_extractp : D d u6 u6
S2_extractu_rp S4_extract_rp : R r d
S2_extractup_rp S4_extractp_rp : D d d
S2_insert : R x r u5 u5
S2_insertp : D x d u6 u6
S2_insert_rp : R x r d
S2_insertp_rp : D x d d
S2_mask : R u5 u5
A4_bitspliti : D r u5
S2_parityp : R d d
S2_valignib : D d d u3
S2_valignrb : D d d p

M2_mpy{i,_up,_up_s1,u_up,su_up} M2_dpmpyss_rnd_s0 M2_mpy{,u}_{l,h}{l,h}_s{0,1} : R r r
M2_mpysi{p,n} : R r u8
M2_mpysmi : R r s8
M2_{maci,mnaci} M2_mpy{,u}_{acc,nac}_{l,h}{l,h}_s{0,1} : R x r r
M2_macsi{p,n} : R x r u8
M2_dpmpy{ss,uu}_{acc,nac}_s0 M2_mpy{,u}d_{acc,nac}_{l,h}{l,h}_s{0,1} : D x r r
M4_mpyrr_addi : R u31 r r
M4_mpyri_addi : R u31 r u6
M4_mpyrr_addr : R r x r
M4_mpyri_addr : R r r u31
M4_mpyri_addr_u2 : R r u6:2 r

F2_sf{add,sub,mpy,min,max} : R f f -usr
F2_df{add,sub,min,max} : D g g -usr
F2_sffm{a,s} : R x f f -usr
F2_sfcmp{eq,gt,ge,uo} : P f f -usr
F2_dfcmp{eq,gt,ge,uo} : P g g -usr
F2_conv_{,u}w2sf : R r -usr
F2_conv_{,u}w2df : D r -usr
F2_conv_{,u}d2sf : R d -usr
F2_conv_{,u}d2df : D d -usr
F2_conv_sf2{,u}w_chop : R f -usr
F2_conv_sf2{,u}d_chop F2_conv_sf2df : D f -usr
F2_conv_df2{,u}w_chop F2_conv_df2sf : R g -usr
F2_conv_df2{,u}d_chop : D g -usr
F2_dfmpyll : D d d -usr
F2_dfmpylh : D x d d -usr
F2_sfimm_{p,n} : R u10
F2_dfimm_{p,n} : D u10
"""

# These are filled in for each type of access.
LOADS = """
L2_load<T>_io : <R> io32
L2_pload<T>{t,f}~_io : <R> ? io
L4_load<T>_rr : <R> rr
L4_pload<T>{t,f}~_rr : <R> ? rr
L4_load<T>_ur : <R> ur
L4_load<T>_ap : <R> A abs
L2_load<T>_pi : <R> A pi
L2_load<T>_pr : <R> A pr
L2_pload<T>{t,f}~_pi : <R> A ? pi
PS_load<T>abs : <R> abs
L4_pload<T>{t,f}~_abs : <R> ? abs
"""
STORES = """
S2_store<T>_io : io32 <r>
S2_pstore<T>{t,f}_io : ? io <r>
S4_pstore<T>{t,f}new_io : ?new io <r>
S4_store<T>_rr : rr <r>
S4_pstore<T>{t,f}~_rr : ? rr <r>
S4_store<T>_ur : ur <r>
S4_store<T>_ap : A abs <r>
S2_store<T>_pi : A pi <r>
S2_store<T>_pr : A pr <r>
S2_pstore<T>{t,f}~_pi : A ? pi <r>
PS_store<T>abs : abs <r>
S4_pstore<T>{t,f}~_abs : ? abs <r>
"""
UPDATES = """
S4_storeir<T>_io : io s32
S4_storeir<T>{t,f}~_io : ? io s32
L4_{add,sub,and,or}_memop<U>_io : io r
L4_i{add,sub,and,or}_memop<U>_io : io u5
"""

JUMPS = """
J2_jump{t,f}~{,pt} : ? block
J2_jumpr : pointer
J2_jumpr{t,f}~{,pt} : ? pointer
J2_jumpr{z,gtez,ltez}{,pt} : r block
J4_jumpseti : R u6 block
J4_jumpsetr : R r block
J4_cmp{eq,gt,gtu}_{t,f}_jumpnv_{t,nt} : new r block
J4_cmplt{,u}_{t,f}_jumpnv_{t,nt} : r new block
J4_cmp{eq,gt,gtu}i_{t,f}_jumpnv_{t,nt} : new u5 block
J4_cmp{eq,gt}n1_{t,f}_jumpnv_{t,nt} : new -1 block
J4_tstbit0_{t,f}_jumpnv_{t,nt} : new block
"""
COMPOUNDS = """
J4_cmp{eq,gt,gtu}_{t,f}<P>_jump_{t,nt} : r r block +<P> -<P>
J4_cmp{eq,gt,gtu}i_{t,f}<P>_jump_{t,nt} : r u5 block +<P> -<P>
J4_cmp{eq,gt}n1_{t,f}<P>_jump_{t,nt} : r -1 block +<P> -<P>
J4_tstbit0_{t,f}<P>_jump_{t,nt} : r block +<P> -<P>
"""

VECTORS = """
V6_{vassign,vnot} : V v
V6_v{,n}cmov : V ? v
V6_vcombine : W v v
V6_v{c,nc}combine : W ? v v
V6_vd0 : V
V6_vinsertwr : V x r
V6_extractw : R v r
V6_v{,l}alignb : V v v r
V6_v{,l}alignbi : V v v u3
V6_vror : V v r
V6_lvsplat{b,h,w} : V r
V6_v{and,or,xor} : V v v
V6_vxor : V v again
V6_vL32b{,_nt}{,_cur}_ai V6_vL32Ub_ai : V ai
V6_vL32b{,_nt}{,_cur}_pi V6_vL32Ub_pi : V A pi
V6_vL32b{,_nt}{,_cur}_ppu V6_vL32Ub_ppu : V A pr
V6_vL32b{,_nt}{,_cur}_{,n}pred_ai : V ? ai
V6_vL32b{,_nt}{,_cur}_{,n}pred_pi : V A ? pi
V6_vL32b{,_nt}{,_cur}_{,n}pred_ppu : V A ? pr
V6_vS32{b,b_nt,Ub}_ai : ai v
V6_vS32{b,b_nt,Ub}_pi : A pi v
V6_vS32{b,b_nt,Ub}_ppu : A pr v
V6_vS32{b,b_nt,Ub}_{,n}pred_ai : ? ai v
V6_vS32{b,b_nt,Ub}_{,n}pred_pi : A ? pi v
V6_vS32{b,b_nt,Ub}_{,n}pred_ppu : A ? pr v
V6_vS32b{,_nt}_new_ai : ai vnew
V6_vS32b{,_nt}_new_pi : A pi vnew
V6_vS32b{,_nt}_new_ppu : A pr vnew
V6_vS32b{,_nt}_new_{,n}pred_ai : ? ai vnew
V6_vS32b{,_nt}_new_{,n}pred_pi : A ? pi vnew
V6_vS32b{,_nt}_new_{,n}pred_ppu : A ? pr vnew
"""

# llc expands these before it makes packets.
PSEUDOS = """
PS_{true,false} : P
PS_pselect : D p d d
CONST32 : R s32
CONST64 : D s64
V6_vassignp : W w
V6_{lo,hi} : V w
PS_vselect : V p v v
PS_wselect : W p w w
PS_vloadrv_ai : V ai
PS_vstorerv_ai : ai v
"""

UNTESTABLE = " ".join(
    (
        # They leave the function, or end the program.
        "PS_jmpret PS_jmpret{t,f}{,new,newpt} L4_return{,_t,_f} L4_return_{t,f}new_p{t,nt}",
        "J2_callr{,t,f} PS_callr_nr PS_tailcall_r PS_crash",
        # They call the compiler's runtime library.
        "SAVE_REGISTERS_CALL_V4{,STK}{,_EXT}{,_PIC}",
        "RESTORE_DEALLOC_{BEFORE_TAILCALL,RET_JMP}_V4{,_EXT}{,_PIC}",
        # They need a frame that llc lays out.
        "PS_{fi,fia,aligna,alloca} {LD,ST}riw_{pred,ctr} PS_v{load,store}rq_ai",
        "PS_v{load,store}rw_ai",
        # Nothing with an entry sets or reads their registers.
        "V6_pred_{and,or} A4_tfr{pcp,cpp}",
        # lld has no relocations for small data.
        "L2_loadr{b,ub,h,uh,i,d}gp S2_storer{b,h,f,i,d,bnew,hnew,inew}gp",
        # llc cannot emit them.
        "TFRI64_V{2_ext,4}",
    )
)
