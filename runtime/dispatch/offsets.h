// What the trampolines know of the model's structs. lookup.cpp checks each value.
#pragma once

#include "isa/bits.h"

#define CLASS_SUPERCLASS 8
#define CLASS_BUCKETS 16
#define CLASS_BUCKET_MASK 36

#define BUCKET_IMP 8
#define BUCKET_SIZE 16
#define BUCKET_KEY_END 1

#define SUPER_RECEIVER 0
#define SUPER_CLASS 8

#define METHOD_IMP 0
#define METHOD_SELECTOR 8
