// The blocks runtime. A block or a __block variable on the heap is an ordinary object with a raw
// isa, whose destructor is the compiler's dispose helper.
#include "language/block.h"

#include "dispatch/initialize.h"
#include "language/built_in.h"
#include "model/class_table.h"
#include "model/images.h"
#include "object/alloc.h"
#include "object/counting.h"

#include <objc/blocks_private.h>

#include <dlfcn.h>

constinit objc_class _NSConcreteStackBlock{}, _NSConcreteGlobalBlock{}, _NSConcreteMallocBlock{},
    _NSBlock{};

namespace miniobjc {
namespace {

// A __block variable. `current` leads to the heap once a block that captures it has been copied.
struct SharedVariable {
  Class isa;
  SharedVariable *current;
  uint32_t flags, size;
  // With Block::HasHelpers:
  void (*move)(SharedVariable *to, SharedVariable *from);
  void (*destroy)(SharedVariable *variable);
};
constinit objc_class variableClass{};

// What a helper says it has captured. The helper of a __block variable adds 128, and owns nothing.
enum Capture : uint8_t {
  AnObject = 3,
  ABlock = 7,
  AVariable = 8,
  Weakly = 16,
};

// A GNUstep Base that was built for GCC's runtime has blocks of its own, and interposes a variable
// of one word for the class of those on the stack.
bool hasRoomForAClass(void *variable) {
  Dl_info info;
  void *symbol = nullptr;
  return imageOf(variable) == imageOf(&variableClass) ||
         !dladdr1(variable, &info, &symbol, RTLD_DL_SYMENT) || !symbol ||
         static_cast<const ElfW(Sym) *>(symbol)->st_size >= sizeof(objc_class);
}

id asObject(const void *pointer) { return static_cast<id>(const_cast<void *>(pointer)); }

// A bytewise copy that is not yet finished: its helper may throw, and then it is freed.
template <class Copied, class Finish>
Copied *copyToHeap(const Copied *original, size_t size, Class cls, Finish finish) {
  id object = allocateWithHeader(initialized(cls), roundUp(size, objectAlignment));
  if (!object)
    return nullptr;
  memcpy(object + 1, asObject(original) + 1, size - sizeof(objc_object));
  auto *copy = reinterpret_cast<Copied *>(object);
  copy->flags |= Block::OnHeap;
  const Finally undo([&] {
    if (object)
      freeObject(object);
  });
  finish(copy);
  object = nullptr;
  return copy;
}

SharedVariable *share(SharedVariable *variable) {
  variable = variable->current;
  if (!(variable->flags & Block::OnHeap)) {
    // The first reference is the stack frame's.
    variable = copyToHeap(variable, variable->size, &variableClass, [&](SharedVariable *copy) {
      copy->current = copy;
      if (copy->flags & Block::HasHelpers)
        copy->move(copy, variable);
      variable->current = copy;
    });
    if (!variable)
      fatal("out of memory for a __block variable");
  }
  retain(asObject(variable));
  return variable;
}

void describeBlock(Class cls) {
  Members members(cls);
  const auto copy = [](id self, SEL) { return _Block_copy(self); };
  members.instance("copy", "@16@0:8", copy);
  members.instance("copyWithZone:", "@24@0:8^{_NSZone=}16", copy);
  members.instance("invoke", "v16@0:8", [](Block *self, SEL) {
    reinterpret_cast<void (*)(Block *)>(self->invoke)(self);
  });
}

// It has its own life cycle, because a Foundation's root class may become its ancestor.
void describeHeapBlock(Class cls) {
  Members members(cls);
  members.instance("retain", "@16@0:8", [](id self, SEL) { return _objc_rootRetain(self); });
  members.instance("release", "Vv16@0:8", [](id self, SEL) { _objc_rootRelease(self); });
  members.instance("autorelease", "@16@0:8",
                   [](id self, SEL) { return _objc_rootAutorelease(self); });
  members.instance("retainCount", "Q16@0:8", [](id self, SEL) { return referenceCount(self); });
  members.instance("dealloc", "v16@0:8", [](id self, SEL) { _objc_rootDealloc(self); });
  members.instance(".cxx_destruct", "v16@0:8", [](Block *self, SEL) {
    if (self->flags & Block::HasHelpers)
      self->descriptor->dispose(self);
  });
}

void describeVariable(Class cls) {
  Members(cls).instance(".cxx_destruct", "v16@0:8", [](SharedVariable *self, SEL) {
    if (self->flags & Block::HasHelpers)
      self->destroy(self);
  });
}

} // namespace

void defineBlockClasses() {
  // Each has Apple's name, and libobjc2's as an alias.
  const auto define = [](objc_class &storage, const char *alias, const BuiltInClass &source) {
    aliasClass(defineBuiltInClass(storage, source), alias);
  };
  define(_NSBlock, "_NSBlock", {"NSBlock", &rootClass, describeBlock});
  if (hasRoomForAClass(&_NSConcreteStackBlock))
    define(_NSConcreteStackBlock, "_NSConcreteStackBlock",
           {"__NSStackBlock__", &_NSBlock, nullptr, ClassFlag::Uncounted});
  define(_NSConcreteGlobalBlock, "_NSConcreteGlobalBlock",
         {"__NSGlobalBlock__", &_NSBlock, nullptr, ClassFlag::Uncounted});
  define(_NSConcreteMallocBlock, "_NSConcreteMallocBlock",
         {"__NSMallocBlock__", &_NSBlock, describeHeapBlock});
  defineBuiltInClass(variableClass, {"_NSBlockVariable", nullptr, describeVariable});
}

} // namespace miniobjc

using namespace miniobjc;

void *_Block_copy(const void *pointer) {
  const auto *block = static_cast<const Block *>(pointer);
  if (!block || (block->flags & Block::Global))
    return asObject(block);
  if (block->flags & Block::OnHeap) {
    addReference(asObject(block));
    return asObject(block);
  }
  return copyToHeap(block, block->descriptor->size, &_NSConcreteMallocBlock, [block](Block *copy) {
    if (block->flags & Block::HasHelpers)
      block->descriptor->copy(copy, block);
  });
}

void _Block_release(const void *block) {
  if (block && (static_cast<const Block *>(block)->flags & Block::OnHeap) &&
      dropReference(asObject(block)))
    _objc_rootDealloc(asObject(block));
}

id objc_retainBlock(id block) { return asObject(_Block_copy(block)); }

void _Block_object_assign(void *to, const void *captured, int kind) {
  switch (kind & ~Weakly) {
  case AnObject:
    captured = retain(asObject(captured));
    break;
  case ABlock:
    if (captured && !(captured = _Block_copy(captured)))
      fatal("out of memory for a block that another block captures");
    break;
  case AVariable:
    captured = share(reinterpret_cast<SharedVariable *>(asObject(captured)));
    break;
  default:
    break;
  }
  *static_cast<const void **>(to) = captured;
}

void _Block_object_dispose(const void *captured, int kind) {
  switch (kind & ~Weakly) {
  case AnObject:
    return objc_release(asObject(captured));
  case ABlock:
    return _Block_release(captured);
  case AVariable:
    if (SharedVariable *variable = static_cast<const SharedVariable *>(captured)->current;
        variable->flags & Block::OnHeap)
      objc_release(asObject(variable));
    return;
  default:
    return;
  }
}

const char *_Block_signature(void *pointer) {
  const auto *block = static_cast<const Block *>(pointer);
  if (!block || !(block->flags & Block::HasSignature))
    return nullptr;
  const auto *words = reinterpret_cast<const char *const *>(block->descriptor);
  return words[block->flags & Block::HasHelpers ? 4 : 2];
}

bool _Block_has_signature(void *block) { return _Block_signature(block); }

bool _Block_use_stret(void *block) {
  return _Block_has_signature(block) &&
         (static_cast<Block *>(block)->flags & Block::ReturnsInMemory);
}

bool _Block_tryRetain(const void *block) { return _objc_rootTryRetain(asObject(block)); }

bool _Block_isDeallocating(const void *block) { return _objc_rootIsDeallocating(asObject(block)); }
