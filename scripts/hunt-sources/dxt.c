// stb's texture compressor.

#include <string.h>

#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>
