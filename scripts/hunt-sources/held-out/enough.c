// zlib's example that counts Huffman codes.

#include "/usr/share/doc/zlib1g-dev/examples/enough.c"
