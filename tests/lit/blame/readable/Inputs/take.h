// A dump needs a guilty pass. For Thumb-2, the if-converter leaves a kill flag
// here before a later read. STATEMENT is what the dump is to hold.

void *grow(unsigned);
extern unsigned Free;
extern char *Top;

void *take(unsigned Offset, unsigned Size) {
  if (Size > Free)
    return grow(Size);
  STATEMENT;
  Free -= Size;
  return Top + Offset;
}
