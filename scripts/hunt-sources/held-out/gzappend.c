// zlib's example of appending to a compressed file.

#include "/usr/share/doc/zlib1g-dev/examples/gzappend.c"
