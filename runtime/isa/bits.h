// The bits of an isa word that assembly needs. isa.h has the whole layout.
#pragma once

#define ISA_PACKED_BIT 1
#define ISA_CLASS_MASK 0x0000fffffffffff8
#define TAG_MASK 7
