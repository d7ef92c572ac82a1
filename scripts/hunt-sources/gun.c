// zlib's example of a decompressor.

#include "/usr/share/doc/zlib1g-dev/examples/gun.c"
