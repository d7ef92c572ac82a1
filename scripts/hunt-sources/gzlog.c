// zlib's example of a compressed log.

#include "/usr/share/doc/zlib1g-dev/examples/gzlog.c"
