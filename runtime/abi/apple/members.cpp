#include "abi/apple/members.h"

#include "abi/alignment.h"
#include "model/ivar.h"
#include "model/method.h"
#include "model/property.h"
#include "model/protocol.h"

namespace miniobjc::apple {
namespace {

using Ownership = objc_ivar::Ownership;

void addMethods(Class cls, const List<MethodData> *list) {
  for (const MethodData &method : itemsOf(list))
    defineMethod(cls, internSelector(method.name), method.imp, method.types);
}

void addProperties(PropertyList &properties, const List<PropertyData> *list) {
  for (const PropertyData &property : itemsOf(list))
    defineProperty(properties, property.name, property.attributes);
}

void addProtocols(Vector<Protocol *> &protocols, const ProtocolList *list) {
  for (const ProtocolData *protocol : itemsOf(list))
    listProtocol(protocols, internProtocol(protocol->name));
}

// The alignment of a class's own ivars.
size_t alignmentOf(const ClassData &data) {
  size_t alignment = 1;
  uint32_t end = 0;
  for (const IvarData &ivar : itemsOf(data.ivars)) {
    const uint32_t offset = *ivar.offset;
    alignment = std::max<size_t>(alignment, ivar.alignment());
    if (end && offset >= end + ivar.alignment())
      alignment = std::max(alignment, guessAlignment(offset));
    end = std::max(end, offset + ivar.size);
  }
  return alignment;
}

// If the superclass has outgrown what the compiler saw, the ivars slide down as one.
void addIvars(Class cls, const ClassData &data) {
  if (!data.ivars)
    return;
  const size_t alignment = alignmentOf(data);
  const size_t inherited = cls->superclass ? pairOf(cls).usedSize : 0;
  const size_t slide =
      roundUp(inherited - std::min<size_t>(inherited, data.instanceStart), alignment);
  reserveInstanceSpace(cls, data.instanceEnd + slide, alignment);

  const bool arc = data.flags & ClassData::compiledWithArc;
  for (const IvarData &ivar : itemsOf(data.ivars)) {
    // Offsets that the compiler knows to be final are read-only.
    if (slide)
      *ivar.offset += slide;
    defineIvar(cls, {ivar.name, ivar.types, *ivar.offset, ivar.size, ivar.alignment(),
                     arc ? Ownership::Unretained : Ownership::Unknown});
  }
  applyIvarLayout(cls, data.strongLayout, data.instanceStart + slide, Ownership::Strong);
  applyIvarLayout(cls, data.weakLayout, data.instanceStart + slide, Ownership::Weak);
}

const ClassData &dataOf(Class cls) {
  return *static_cast<const ClassData *>(cls->record->metadata);
}

} // namespace

void describeClass(Class cls) {
  addIvars(cls, dataOf(cls));
  addProtocols(pairOf(cls).protocols, dataOf(cls).protocols);
  for (Class side : {cls, cls->isa.load()}) {
    addMethods(side, dataOf(side).methods);
    addProperties(side->record->properties, dataOf(side).properties);
  }
}

void describeCategory(const void *metadata, Class cls) {
  const auto &data = *static_cast<const CategoryData *>(metadata);
  addMethods(cls, data.instanceMethods);
  addMethods(cls->isa, data.classMethods);
  addProperties(cls->record->properties, data.instanceProperties);
  addProperties(pairOf(cls).classSide.properties, data.classProperties);
  addProtocols(pairOf(cls).protocols, data.protocols);
}

void describeProtocol(const ProtocolData &data) {
  ProtocolRecord &record = *internProtocol(data.name)->record;
  if (!record.openForDeclaration())
    return;
  addProtocols(record.included, data.included);
  const char *const *extendedTypes = data.extendedTypes;
  for (const bool required : {true, false})
    for (const bool instance : {true, false})
      for (const MethodData &method : itemsOf(data.methods[!required][!instance]))
        record.section(required, instance)
            .methods.push_back({{internSelector(method.name), method.types},
                                extendedTypes ? *extendedTypes++ : nullptr});
  // This ABI lists optional properties among the required ones.
  addProperties(record.section(true, true).properties, data.instanceProperties);
  addProperties(record.section(true, false).properties, data.classProperties);
}

IMP findLoad(const List<MethodData> *classMethods) {
  for (const MethodData &method : itemsOf(classMethods))
    if (strcmp(method.name, "load") == 0)
      return method.imp;
  return nullptr;
}

} // namespace miniobjc::apple
