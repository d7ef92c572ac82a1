/* Code that runs once at start-up is strewn over all of LLVM, and each piece
   would cost a page fault. This puts it together. */
SECTIONS {
  .text.options : {
    *(.text._ZN4llvm2cl* .text._ZNK4llvm2cl* .text.LLVMInitialize*
      .text.*initialize*Pass* .text.*getThe*Target*)
  }
} INSERT AFTER .text;
