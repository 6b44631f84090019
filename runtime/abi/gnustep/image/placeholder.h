// Link symbols for the built-in classes, which go into the user's own image.
//
// A Foundation defines the same symbols and refers to them through the dynamic linker, so a shared
// runtime that exported them would take its classes' place. These are hidden, and hold only a name:
// the loader points every use of them at the class that has that name.
#pragma once

#include <miniobjc/import.h>

#define MINIOBJC_PLACEHOLDER(name) MINIOBJC_PLACEHOLDER_gnustep(#name, "0")
