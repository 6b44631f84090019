#include <miniobjc/import.h>

MINIOBJC_PLACEHOLDER_apple("Protocol", "0");
