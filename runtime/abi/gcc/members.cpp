#include "abi/gcc/members.h"

#include "abi/alignment.h"
#include "abi/gnu/typed_selectors.h"
#include "language/built_in.h"
#include "model/encoding.h"
#include "model/ivar.h"
#include "model/method.h"
#include "model/protocol.h"

namespace miniobjc::gcc {
namespace {

constinit bool programRunsStructors = false;

void addMethods(Class cls, MethodListData *list) {
  for (const MethodListData::Item &method : itemsOf(list))
    defineMethod(cls, method.selector, method.imp, method.types);
}

void addProtocols(Vector<Protocol *> &protocols, ProtocolListData *list) {
  for (const ProtocolData *protocol : itemsOf(list))
    listProtocol(protocols, internProtocol(protocol->name));
}

// The offsets cannot move, so a superclass that has grown is beyond repair. A subclass may use the
// padding at its end, and the byte of its last bit-field. GCC's runtime is silent about its own
// classes, and programs that overlap only unused ivars run on it.
void checkForOverlap(Class cls, uint32_t firstOffset) {
  Class base = cls->superclass;
  while (base && pairOf(base).ivars.empty())
    base = base->superclass;
  if (base && !isCompiledClass(base) && firstOffset <= pairOf(base).ivars.back()->offset &&
      pairOf(base).ivars.back()->types[0] != 'b')
    warn("the ivars of class %s overlap those of %s: recompile it with that class's header",
         nameOf(cls), nameOf(base));
}

// The alignment of what starts at `next`, given the padding before it and its type's alignment.
size_t alignmentAfter(size_t end, size_t next, size_t natural) {
  return next < end + natural ? natural : guessAlignment(next);
}

void addIvars(Class cls, const ClassData &data) {
  const auto ivars = itemsOf(data.ivars);
  if (!ivars.empty())
    checkForOverlap(cls, ivars.front().offset);
  size_t end = pairOf(cls).usedSize, alignment = pairOf(cls).alignment;
  for (const IvarListData::Item &ivar : ivars) {
    const Type type = parseType(ivar.types);
    const long next = &ivar == &ivars.back() ? data.instanceSize : (&ivar + 1)->offset;
    const auto offset = static_cast<uint32_t>(ivar.offset);
    const auto room = static_cast<uint32_t>(next - offset);
    const uint32_t size = type.hasLayout() ? std::min(type.size, room) : room;
    const uint32_t natural = type.hasLayout() ? type.alignment : 1;
    alignment = std::max(alignment, alignmentAfter(end, offset, natural));
    end = offset + size;
    if (ivar.name) // padding bit-fields have none
      defineIvar(cls,
                 {ivar.name, ivar.types, offset, size, natural, objc_ivar::Ownership::Unknown});
  }
  reserveInstanceSpace(cls, data.instanceSize,
                       std::max(alignment, alignmentAfter(end, data.instanceSize, alignment)));
}

void addRequirements(ProtocolRecord::Section &section, RequirementListData *list) {
  for (const RequirementListData::Item &method : itemsOf(list))
    section.methods.push_back(
        {{gnu::registerTypedSelector(method.name, method.types), method.types}, method.types});
}

} // namespace

IMP registerMethods(MethodListData *instanceMethods, MethodListData *classMethods) {
  for (MethodListData *list : {instanceMethods, classMethods})
    for (MethodListData::Item &method : itemsOf(list))
      method.selector = gnu::registerTypedSelector(method.name, method.types);
  for (const MethodListData::Item &method : itemsOf(classMethods))
    if (method.selector->key == known(Known::Load))
      return method.imp;
  return nullptr;
}

void describeClass(Class cls) {
  // Compiled code reads the isa of these instances, whatever their root class.
  cls->clear(ClassFlag::PackedIsa);
  pairOf(cls).dialect = {.respondingResolves = false,
                         .respondingInitializes = true,
                         .rootResolvesForClasses = false,
                         .classesAreCounted = false};
  const ClassData &data = ClassData::of(cls);
  addIvars(cls, data);
  addProtocols(pairOf(cls).protocols, data.protocols);
  for (Class side : {cls, cls->isa.load()})
    addMethods(side, ClassData::of(side).methods);
  if (programRunsStructors && !inherits(cls, &rootClass))
    cls->record->overrides.defined &= ~setOf(Known::CxxConstruct, Known::CxxDestruct);
}

void describeCategory(const void *metadata, Class cls) {
  const auto &data = *static_cast<const CategoryData *>(metadata);
  addMethods(cls, data.instanceMethods);
  addMethods(cls->isa, data.classMethods);
  addProtocols(pairOf(cls).protocols, data.protocols);
}

void lendToProtocols(const CategoryData &data) {
  realizeLocked(protocolClass);
  for (const MethodListData::Item &method : itemsOf(data.instanceMethods))
    if (!findMethod(protocolClass, method.selector->key))
      defineMethod(protocolClass, method.selector, method.imp, method.types);
}

void adoptProtocol(ProtocolData &data, bool hasOptionalMethods) {
  if (data.isa == protocolClass)
    return;
  ProtocolListData *included = data.included;
  // Compiled code has the address of its own copy, so the first is the one that reflection returns.
  const Protocol protocol = *internProtocol(data.name, &data);
  memcpy(static_cast<void *>(&data), &protocol, sizeof protocol);
  for (ProtocolData *each : itemsOf(included))
    adoptProtocol(*each, hasOptionalMethods);
  if (ProtocolRecord &record = *protocol.record; record.openForDeclaration()) {
    addProtocols(record.included, included);
    addRequirements(record.section(true, true), data.instanceMethods);
    addRequirements(record.section(true, false), data.classMethods);
    if (hasOptionalMethods) {
      addRequirements(record.section(false, true), data.optionalInstanceMethods);
      addRequirements(record.section(false, false), data.optionalClassMethods);
    }
  }
}

} // namespace miniobjc::gcc

// drop_in/core.h describes this.
MINIOBJC_API void miniobjc_replaceGcc() { miniobjc::gcc::programRunsStructors = true; }
