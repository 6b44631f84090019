#include "model/protocol.h"

#include "model/property.h"

namespace miniobjc {

constinit Class protocolClass = nullptr;

namespace {

MINIOBJC_GLOBAL Immortal<FlatMap<std::string_view, Protocol *>> protocols;

Protocol *findProtocol(const char *name) {
  const auto found = protocols->find(name);
  return found == protocols->end() ? nullptr : found->second;
}

Protocol *makeProtocol(const char *name, void *place = nullptr) {
  const Protocol protocol{protocolClass, copyString(name), make<ProtocolRecord>()};
  return place ? new (place) Protocol(protocol) : make<Protocol>(protocol);
}

bool registerProtocol(Protocol *protocol) {
  protocol->record->registered = protocols->emplace(protocol->name, protocol).second;
  return protocol->record->registered;
}

// The first result of `test` that is not null, over `roots` and all they include. An included
// protocol is tried once, however many paths lead to it.
template <class Test> auto search(std::span<Protocol *const> roots, Test test) {
  Vector<Protocol *> further;
  for (size_t index = 0; index < roots.size() + further.size(); ++index) {
    ProtocolRecord &record =
        *(index < roots.size() ? roots[index] : further[index - roots.size()])->record;
    if (auto result = test(record))
      return result;
    for (Protocol *included : record.included)
      listProtocol(further, included);
  }
  return decltype(test(*roots[0]->record)){};
}

bool conforms(std::span<Protocol *const> adopted, Protocol *wanted) {
  return search(adopted, [&](ProtocolRecord &record) { return &record == wanted->record; });
}

bool isOpen(Protocol *protocol, const char *function) {
  if (protocol->record->registered)
    warn("%s: protocol %s is already registered", function, protocol->name);
  return !protocol->record->registered;
}

} // namespace

bool ProtocolRecord::openForDeclaration() {
  // Its properties stay, because a caller may hold one. Declarations have the same, and more.
  if (std::exchange(isStandIn, false))
    for (const bool required : {true, false})
      section(required, true).methods.clear();
  // A declaration that has a property has its getter too.
  for (const auto &row : sections)
    for (const Section &each : row)
      if (!each.methods.empty())
        return false;
  return included.empty();
}

bool conformsOrInherits(Class cls, Protocol *protocol) {
  if (!cls || !protocol)
    return false;
  const ClassGuard guard(cls);
  while (cls && !conforms(pairOf(cls).protocols, protocol))
    cls = cls->superclass;
  return cls;
}

Protocol *internProtocol(const char *name, void *place) {
  Protocol *protocol = findProtocol(name);
  if (!protocol)
    registerProtocol(protocol = makeProtocol(name, place));
  return protocol;
}

void listProtocol(Vector<Protocol *> &protocols, Protocol *protocol) {
  if (std::ranges::find(protocols, protocol->record, &Protocol::record) == protocols.end())
    protocols.push_back(protocol);
}

const ProtocolRecord::Requirement *findRequirement(Protocol *protocol, const Selector *key,
                                                   bool required, bool instance) {
  return search({&protocol, 1}, [&](ProtocolRecord &record) -> const ProtocolRecord::Requirement * {
    for (const auto &method : record.section(required, instance).methods)
      if (method.description.name->key == key)
        return &method;
    return nullptr;
  });
}

} // namespace miniobjc

using namespace miniobjc;

Protocol *objc_getProtocol(const char *name) {
  const Guard guard(*classesLock);
  return name ? findProtocol(name) : nullptr;
}

Protocol **objc_copyProtocolList(unsigned *count) {
  Vector<Protocol *> all;
  const Guard guard(*classesLock);
  for (const auto &[name, protocol] : *protocols)
    all.push_back(protocol);
  return copyList<Protocol *>(all, count);
}

BOOL class_conformsToProtocol(Class cls, Protocol *protocol) {
  if (!cls || !protocol)
    return NO;
  if (dialectOf(realized(cls)).conformanceIsInherited)
    return conformsOrInherits(cls, protocol);
  const ClassGuard guard(cls);
  return conforms(pairOf(cls).protocols, protocol);
}

Protocol **class_copyProtocolList(Class cls, unsigned *count) {
  if (!cls)
    return emptyList(count);
  const ClassGuard guard(cls);
  return copyList<Protocol *>(pairOf(cls).protocols, count);
}

BOOL class_addProtocol(Class cls, Protocol *protocol) {
  if (!cls || !protocol)
    return NO;
  const ClassGuard guard(cls);
  if (conforms(pairOf(cls).protocols, protocol))
    return NO;
  pairOf(cls).protocols.push_back(protocol);
  return YES;
}

const char *protocol_getName(Protocol *protocol) { return protocol ? protocol->name : nullptr; }

BOOL protocol_isEqual(Protocol *first, Protocol *second) {
  return first == second || (first && second && first->record == second->record);
}

BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other) {
  const Guard guard(*classesLock);
  return protocol && other && conforms({&protocol, 1}, other);
}

Protocol **protocol_copyProtocolList(Protocol *protocol, unsigned *count) {
  const Guard guard(*classesLock);
  return protocol ? copyList<Protocol *>(protocol->record->included, count) : emptyList(count);
}

objc_method_description protocol_getMethodDescription(Protocol *protocol, SEL selector,
                                                      BOOL required, BOOL instance) {
  if (!protocol || !selector)
    return {};
  const Guard guard(*classesLock);
  const auto *method = findRequirement(protocol, selector->key, required, instance);
  return method ? method->description : objc_method_description{};
}

objc_property_t protocol_getProperty(Protocol *protocol, const char *name, BOOL required,
                                     BOOL instance) {
  if (!protocol || !name)
    return nullptr;
  const Guard guard(*classesLock);
  return search({&protocol, 1}, [&](ProtocolRecord &record) {
    return findNamed(record.section(required, instance).properties, name);
  });
}

objc_method_description *protocol_copyMethodDescriptionList(Protocol *protocol, BOOL required,
                                                            BOOL instance, unsigned *count) {
  if (!protocol)
    return emptyList(count);
  Vector<objc_method_description> descriptions;
  const Guard guard(*classesLock);
  for (const auto &method : protocol->record->section(required, instance).methods)
    descriptions.push_back(method.description);
  return copyList<objc_method_description>(descriptions, count);
}

objc_property_t *protocol_copyPropertyList2(Protocol *protocol, unsigned *count, BOOL required,
                                            BOOL instance) {
  if (!protocol)
    return emptyList(count);
  const Guard guard(*classesLock);
  return copyMembers(protocol->record->section(required, instance).properties, count);
}

objc_property_t *protocol_copyPropertyList(Protocol *protocol, unsigned *count) {
  return protocol_copyPropertyList2(protocol, count, YES, YES);
}

Protocol *objc_allocateProtocol(const char *name) {
  const Guard guard(*classesLock);
  return name && !findProtocol(name) ? makeProtocol(name) : nullptr;
}

void protocol_addMethodDescription(Protocol *protocol, SEL selector, const char *types,
                                   BOOL required, BOOL instance) {
  const Guard guard(*classesLock);
  if (!protocol || !selector || !isOpen(protocol, __func__))
    return;
  types = types ? internTypedSelector(selector->key, types)->types : "";
  protocol->record->section(required, instance).methods.push_back({{selector->key, types}, types});
}

void protocol_addProperty(Protocol *protocol, const char *name,
                          const objc_property_attribute_t *attributes, unsigned count,
                          BOOL required, BOOL instance) {
  const Guard guard(*classesLock);
  if (protocol && name && isOpen(protocol, __func__))
    defineProperty(protocol->record->section(required, instance).properties, name,
                   joinAttributes(attributes, count));
}

void protocol_addProtocol(Protocol *protocol, Protocol *included) {
  const Guard guard(*classesLock);
  if (!protocol || !included || !isOpen(protocol, __func__))
    return;
  if (included->record->registered)
    listProtocol(protocol->record->included, included);
  else
    warn("protocol_addProtocol: protocol %s is not registered", included->name);
}

void objc_registerProtocol(Protocol *protocol) {
  const Guard guard(*classesLock);
  if (protocol && isOpen(protocol, __func__) && !registerProtocol(protocol))
    warn("protocol %s is defined twice; the first keeps the name", protocol->name);
}
