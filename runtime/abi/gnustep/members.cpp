#include "abi/gnustep/members.h"

#include "abi/alignment.h"
#include "model/ivar.h"
#include "model/method.h"
#include "model/property.h"
#include "model/protocol.h"

namespace miniobjc::gnustep {
namespace {

// The selector has the plain types, without the names of classes.
void addMethods(Class cls, const MethodListData *list) {
  const bool typed = list && dialectOf(cls).methodNamesHaveTypes;
  for (; list; list = list->next)
    for (const MethodData &method : itemsAfter<MethodData>(list))
      defineMethod(cls, typed ? method.selector : method.selector->key, method.imp,
                   method.selector->types ? method.selector->types : method.extendedTypes);
}

void addProperties(PropertyList &properties, const PropertyListData *list) {
  for (; list; list = list->next)
    for (const PropertyData &property : itemsAfter<PropertyData>(list))
      defineProperty(properties, property.name, property.attributes);
}

void addProtocols(Vector<Protocol *> &protocols, const ProtocolListData *list) {
  for (; list; list = list->next)
    for (const ProtocolData *protocol :
         std::span(reinterpret_cast<const ProtocolData *const *>(list + 1), list->count))
      listProtocol(protocols, internProtocol(protocol->name));
}

// The alignment of a class's own ivars. Only their distances from the instance's end are reliable.
size_t alignmentOf(const IvarListData *ivars, long ownSize, size_t inherited) {
  size_t declared = alignof(id), possible = 1;
  bool unexplained = false;
  long end = 0;
  for (const IvarData &ivar : itemsAfter<IvarData>(ivars)) {
    declared = std::max<size_t>(declared, ivar.alignment());
    if (ownSize > *ivar.offset)
      possible = std::max(possible, guessAlignment(ownSize - *ivar.offset));
    unexplained |= *ivar.offset - end >= ivar.alignment();
    end = std::max(end, long{*ivar.offset} + ivar.size);
  }
  unexplained |= ownSize - end >= static_cast<long>(std::max(declared, inherited));
  return unexplained ? std::max(declared, possible) : declared;
}

// A bit-field has the size of its type, which may reach further than it does. This moves later
// ivars out of the way, for clients that copy that many bytes to an ivar's address.
struct Spreader {
  size_t classAlignment;
  size_t shift = 0, lastStart = 0, lastEnd = 0; // the last two as the compiler had them

  size_t place(const IvarData &ivar, size_t packed) {
    if (packed > lastEnd) // The padding may be for an `aligned` attribute.
      shift = roundUp(shift, classAlignment);
    else if (packed > lastStart && (shift || packed < lastEnd))
      shift = roundUp(lastEnd + shift, ivar.alignment()) - packed;
    lastEnd = std::max(packed == lastStart ? lastEnd : 0, packed + ivar.size);
    lastStart = packed;
    return packed + shift;
  }
};

// The ivars move as one, which keeps bit-fields together. An offset is negative if the compiler
// used the padding at the end of the superclass.
void addIvars(Class cls, const ClassData &data) {
  const long ownSize = -data.negatedOwnSize;
  const size_t alignment = alignmentOf(data.ivars, ownSize, pairOf(cls).alignment);
  long lowest = 0;
  for (const IvarData &ivar : itemsAfter<IvarData>(data.ivars))
    lowest = std::min<long>(lowest, *ivar.offset);
  // The compiler aligned the end of the instance.
  const size_t end =
      cls->superclass ? roundUp(pairOf(cls).usedSize - lowest + ownSize, alignment) : ownSize;
  const bool spread = dialectOf(cls).ivarsGoByAddress;
  Spreader spreader{alignment};
  for (const IvarData &ivar : itemsAfter<IvarData>(data.ivars)) {
    const size_t packed = end - ownSize + *ivar.offset;
    const size_t offset = spread ? spreader.place(ivar, packed) : packed;
    reserveInstanceSpace(cls, spread ? offset + ivar.size : std::min(offset + ivar.size, end),
                         alignment);
    *ivar.offset = static_cast<int>(offset);
    defineIvar(cls, {ivar.name, ivar.types, static_cast<uint32_t>(offset), ivar.size,
                     ivar.alignment(), ivar.ownership()});
  }
}

void addSection(ProtocolRecord::Section &section, const RequirementListData *methods,
                const PropertyListData *properties) {
  for (const RequirementData &method : itemsAfter<RequirementData>(methods))
    section.methods.push_back(
        {{method.selector->key, method.selector->types}, method.extendedTypes});
  addProperties(section.properties, properties);
}

} // namespace

void describeClass(Class cls) {
  const ClassData &data = ClassData::of(cls);
  if (!cls->superclass)
    pairOf(cls).dialect = {.conformanceIsInherited = true,
                           .ivarsGoByAddress = true,
                           .methodNamesHaveTypes = true,
                           .copiesTakeWholeSize = true,
                           .settersSendCopy = true,
                           .findingMethodsResolves = false,
                           .respondingResolves = false,
                           .rootResolvesForClasses = false,
                           .classesAreCounted = false};
  addIvars(cls, data);
  addProtocols(pairOf(cls).protocols, data.protocols);
  for (Class side : {cls, cls->isa.load()}) {
    addMethods(side, ClassData::of(side).methods);
    addProperties(side->record->properties, ClassData::of(side).properties);
  }
}

void describeCategory(const void *metadata, Class cls) {
  const auto &data = *static_cast<const CategoryData *>(metadata);
  addMethods(cls, data.instanceMethods);
  addMethods(cls->isa, data.classMethods);
  addProperties(cls->record->properties, data.properties);
  addProperties(pairOf(cls).classSide.properties, data.classProperties);
  addProtocols(pairOf(cls).protocols, data.protocols);
}

void describeProtocol(const ProtocolData &data) {
  ProtocolRecord &record = *internProtocol(data.name)->record;
  if (!record.openForDeclaration())
    return;
  addProtocols(record.included, data.included);
  addSection(record.section(true, true), data.instanceMethods, data.properties);
  addSection(record.section(true, false), data.classMethods, data.classProperties);
  addSection(record.section(false, true), data.optionalInstanceMethods, data.optionalProperties);
  addSection(record.section(false, false), data.optionalClassMethods, data.optionalClassProperties);
}

IMP findLoad(const MethodListData *classMethods) {
  for (const MethodData &method : itemsAfter<MethodData>(classMethods))
    if (method.selector->key == known(Known::Load))
      return method.imp;
  return nullptr;
}

} // namespace miniobjc::gnustep
