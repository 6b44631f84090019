// NSObject, its protocol, and the class of protocols.
#include "dispatch/forward.h"
#include "dispatch/send.h"
#include "language/built_in.h"
#include "language/constant_string.h"
#include "model/ivar.h"
#include "model/property.h"
#include "model/protocol.h"

#include <miniobjc/zone.h>
#include <objc/objc-arc.h>

namespace miniobjc {

constinit objc_class rootClass{};

namespace {

constexpr const char *returnsObject = "@16@0:8", *returnsClass = "#16@0:8",
                     *returnsBool = "C16@0:8", *returnsCount = "Q16@0:8",
                     *returnsNothing = "v16@0:8", *takesZone = "@24@0:8^{_NSZone=}16",
                     *asksOfClass = "C24@0:8#16", *asksOfObject = "C24@0:8@16",
                     *asksOfSelector = "C24@0:8:16", *findsImp = "^?24@0:8:16",
                     *returnsZone = "^{_NSZone=}16@0:8", *isOneWay = "Vv16@0:8";
constexpr std::array performs{"@24@0:8:16", "@32@0:8:16@24", "@40@0:8:16@24@32"};

id returnSelf(id self, SEL) { return self; }
void doNothing(id, SEL) {}
BOOL answerNo(id, SEL) { return NO; }

// Subclasses that pose as another class override -class.
Class apparentClass(id self) { return objc_opt_class(self); }

SEL required(id self, SEL selector) {
  if (!selector)
    send<void>(self, Known::DoesNotRecognize, selector);
  return selector;
}

template <class... Objects> id perform(id self, SEL, SEL selector, Objects... objects) {
  return send(self, required(self, selector), objects...);
}

id description(id self, SEL) {
  std::array<char, 24> address{};
  snprintf(address.data(), address.size(), ": %p>", static_cast<void *>(self));
  return makeString((String("<") + class_getName(apparentClass(self)) + address.data()).c_str());
}

void describeLifeCycle(Members members) {
  members.meta("load", returnsNothing, doNothing);
  members.meta("initialize", returnsNothing, doNothing);
  members.meta("alloc", returnsObject, [](Class self, SEL) { return _objc_rootAlloc(self); });
  members.meta("allocWithZone:", takesZone,
               [](Class self, SEL, void *zone) { return _objc_rootAllocWithZone(self, zone); });
  members.meta("new", returnsObject, [](Class self, SEL) { return objc_alloc_init(self); });
  members.instance("init", returnsObject, [](id self, SEL) { return _objc_rootInit(self); });
  members.instance("dealloc", returnsNothing, [](id self, SEL) { _objc_rootDealloc(self); });
  members.meta("dealloc", returnsNothing, doNothing);
  members.instance("zone", returnsZone, [](id self, SEL) {
    miniobjc_zone *zone = miniobjc_object_zone(self);
    return zone ? zone : miniobjc_zone_default();
  });

  members.instance("copy", returnsObject,
                   [](id self, SEL) { return send(self, Known::CopyWithZone, nullptr); });
  members.instance("mutableCopy", returnsObject,
                   [](id self, SEL) { return send(self, Known::MutableCopyWithZone, nullptr); });
  members.meta("copyWithZone:", takesZone, returnSelf);
  members.meta("mutableCopyWithZone:", takesZone, returnSelf);
}

// Classes have their own, so that replacing an instance method leaves them alone.
void describeCounting(Members members) {
  members.both("retain", returnsObject, [](id self, SEL) { return _objc_rootRetain(self); });
  members.both("release", isOneWay, [](id self, SEL) { _objc_rootRelease(self); });
  members.both("autorelease", returnsObject,
               [](id self, SEL) { return _objc_rootAutorelease(self); });
  members.both("retainCount", returnsCount,
               [](id self, SEL) { return _objc_rootRetainCount(self); });
  members.both("_tryRetain", returnsBool,
               [](id self, SEL) -> BOOL { return _objc_rootTryRetain(self); });
  members.both("_isDeallocating", returnsBool,
               [](id self, SEL) -> BOOL { return _objc_rootIsDeallocating(self); });
  members.both("allowsWeakReference", returnsBool,
               [](id self, SEL) -> BOOL { return !send<BOOL>(self, Known::IsDeallocating); });
  members.both("retainWeakReference", returnsBool,
               [](id self, SEL) { return send<BOOL>(self, Known::TryRetain); });
}

void describeIdentity(Members members) {
  members.both("self", returnsObject, returnSelf);
  members.both("hash", returnsCount, returnSelf);
  members.both("isEqual:", asksOfObject,
               [](id self, SEL, id other) -> BOOL { return self == other; });
  members.both("isProxy", returnsBool, answerNo);
  members.instance("description", returnsObject, description);
  members.meta("description", returnsObject,
               [](Class self, SEL) { return makeString(class_getName(self)); });
  members.both("debugDescription", returnsObject,
               [](id self, SEL) { return send(self, internSelector("description")); });
  members.instance("class", returnsClass, [](id self, SEL) { return classOf(self); });
  members.meta("class", returnsClass, returnSelf);
  members.instance("superclass", returnsClass,
                   [](id self, SEL) { return class_getSuperclass(apparentClass(self)); });
  members.meta("superclass", returnsClass,
               [](Class self, SEL) { return class_getSuperclass(self); });

  members.instance("isKindOfClass:", asksOfClass, [](id self, SEL, Class cls) -> BOOL {
    return inherits(apparentClass(self), cls);
  });
  members.meta("isKindOfClass:", asksOfClass,
               [](id self, SEL, Class cls) -> BOOL { return inherits(classOf(self), cls); });
  members.instance("isMemberOfClass:", asksOfClass,
                   [](id self, SEL, Class cls) -> BOOL { return apparentClass(self) == cls; });
  members.meta("isMemberOfClass:", asksOfClass,
               [](id self, SEL, Class cls) -> BOOL { return classOf(self) == cls; });
  members.meta("isSubclassOfClass:", asksOfClass,
               [](Class self, SEL, Class cls) -> BOOL { return inherits(self, cls); });
  members.instance("conformsToProtocol:", asksOfObject, [](id self, SEL, Protocol *protocol) {
    return conformsOrInherits(apparentClass(self), protocol);
  });
  members.meta("conformsToProtocol:", asksOfObject, [](Class self, SEL, Protocol *protocol) {
    return conformsOrInherits(self, protocol);
  });
}

void describeMessaging(Members members) {
  members.instance("respondsToSelector:", asksOfSelector, [](id self, SEL, SEL selector) {
    return class_respondsToSelector(apparentClass(self), selector);
  });
  members.meta("respondsToSelector:", asksOfSelector, [](id self, SEL, SEL selector) {
    return class_respondsToSelector(classOf(self), selector);
  });
  members.meta("instancesRespondToSelector:", asksOfSelector, [](Class self, SEL, SEL selector) {
    return class_respondsToSelector(self, selector);
  });
  members.both("methodForSelector:", findsImp, [](id self, SEL, SEL selector) {
    return class_getMethodImplementation(classOf(self), required(self, selector));
  });
  members.meta("instanceMethodForSelector:", findsImp, [](Class self, SEL, SEL selector) {
    return class_getMethodImplementation(self, required(asObject(self), selector));
  });
  members.both("performSelector:", performs[0], perform<>);
  members.both("performSelector:withObject:", performs[1], perform<id>);
  members.both("performSelector:withObject:withObject:", performs[2], perform<id, id>);

  members.meta("resolveInstanceMethod:", asksOfSelector, answerNo);
  members.meta("resolveClassMethod:", asksOfSelector, answerNo);
  members.both("forwardingTargetForSelector:", "@24@0:8:16", [](id, SEL) -> id { return nullptr; });
  members.both("doesNotRecognizeSelector:", "v24@0:8:16",
               [](id self, SEL, SEL selector) { abortOnUnrecognizedSelector(self, selector); });
}

void describeProperties(PropertyList &properties) {
  defineProperty(properties, "hash", "TQ,R");
  defineProperty(properties, "superclass", "T#,R");
  for (const char *name : {"description", "debugDescription"})
    defineProperty(properties, name, "T@\"NSString\",R,C");
}

void describeRootClass(Class cls) {
  defineIvar(cls, {"isa", "#", 0, sizeof(Class), alignof(Class), objc_ivar::Ownership::Unretained});
  for (auto describe : {describeLifeCycle, describeCounting, describeIdentity, describeMessaging})
    describe(Members(cls));
  describeProperties(cls->record->properties);
  listProtocol(pairOf(cls).protocols, internProtocol("NSObject"));
}

// Serves until an image declares the protocol, from <objc/NSObject.h> or a Foundation's header.
void describeRootProtocol(ProtocolRecord &record) {
  ProtocolRecord::Section &section = record.section(true, true);
  const auto require = [&](const char *types, std::initializer_list<const char *> names) {
    for (const char *name : names)
      section.methods.push_back({{internSelector(name), types}, types});
  };
  require(returnsObject, {"self", "retain", "autorelease", "description"});
  require(returnsClass, {"class", "superclass"});
  require(returnsCount, {"hash", "retainCount"});
  require(returnsBool, {"isProxy"});
  require(returnsZone, {"zone"});
  require(isOneWay, {"release"});
  require(asksOfObject, {"isEqual:", "conformsToProtocol:"});
  require(asksOfClass, {"isKindOfClass:", "isMemberOfClass:"});
  require(asksOfSelector, {"respondsToSelector:"});
  require(performs[0], {"performSelector:"});
  require(performs[1], {"performSelector:withObject:"});
  require(performs[2], {"performSelector:withObject:withObject:"});
  record.section(false, true)
      .methods.push_back({{internSelector("debugDescription"), returnsObject}, returnsObject});
  describeProperties(section.properties);
  record.isStandIn = true;
}

void describeProtocolClass(Class cls) {
  reserveInstanceSpace(cls, sizeof(Protocol), alignof(Protocol));
  Members members(cls);
  members.instance("name", "r*16@0:8", [](Protocol *self, SEL) { return self->name; });
  members.instance("hash", returnsCount, [](Protocol *self, SEL) { return self->record; });
  members.instance("isEqual:", asksOfObject, [](Protocol *self, SEL, id other) -> BOOL {
    return classOf(other) == protocolClass &&
           protocol_isEqual(self, reinterpret_cast<Protocol *>(other));
  });
  members.instance("conformsTo:", asksOfObject, [](Protocol *self, SEL, Protocol *other) {
    return protocol_conformsToProtocol(self, other);
  });
}

} // namespace

void defineRootClass() {
  defineBuiltInClass(rootClass, {"NSObject", nullptr, describeRootClass, ClassFlag::PackedIsa});
}

void defineProtocolClass() {
  static constinit objc_class storage{};
  protocolClass = defineBuiltInClass(
      storage, {"Protocol", &rootClass, describeProtocolClass, ClassFlag::Uncounted});
  describeRootProtocol(*internProtocol("NSObject")->record);
}

} // namespace miniobjc
