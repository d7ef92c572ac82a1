// stb's Vorbis decoder.

#include <stb_vorbis.h>
