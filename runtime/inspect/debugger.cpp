// The constants from which a debugger decodes objects, even in a core file with no debug
// information.
#include "model/class.h"

#include <miniobjc/inspect.h>

#include <bit>

using namespace miniobjc;

const uintptr_t objc_debug_isa_class_mask = ISA_CLASS_MASK;
const uintptr_t objc_debug_isa_magic_mask = ISA_PACKED_BIT;
const uintptr_t objc_debug_isa_magic_value = ISA_PACKED_BIT;
const uintptr_t objc_debug_taggedpointer_mask = TAG_MASK;
const uintptr_t objc_debug_taggedpointer_obfuscator = 0;
const unsigned objc_debug_taggedpointer_slot_shift = 0;
const uintptr_t objc_debug_taggedpointer_slot_mask = TAG_MASK;
const unsigned objc_debug_taggedpointer_payload_lshift = 0;
const unsigned objc_debug_taggedpointer_payload_rshift = std::bit_width(unsigned{TAG_MASK});

// None of these records has a virtual base, so their offsets are constant.
#pragma GCC diagnostic ignored "-Winvalid-offsetof"

// In the order of Layout in tools/miniobjc-gdb.py.
MINIOBJC_EXTERN const uintptr_t miniobjc_debug_layout[] = {
    Isa(0).withCount(Isa::maxCount).word(),
    Isa(0).withOwner(Owner::Deallocating).word(),
    Isa::HasAssociations,
    Isa::HasDestructor,
    Isa::WeaklyReferenced,
    Isa::Synchronized,
    Isa::HasSideCount,
    offsetof(objc_class, superclass),
    offsetof(objc_class, record),
    offsetof(ClassRecord, pair),
    offsetof(ClassRecord, cls),
    offsetof(ClassPair, classSide),
    offsetof(ClassPair, name),
    offsetof(ClassPair, usedSize),
    offsetof(ClassPair, ivars),
    offsetof(objc_ivar, name),
    offsetof(objc_ivar, types),
    offsetof(objc_ivar, offset),
    offsetof(objc_ivar, size),
    offsetof(Selector, name),
};
