#include <miniobjc/import.h>

MINIOBJC_PLACEHOLDER_apple("NSBlock", "0");
