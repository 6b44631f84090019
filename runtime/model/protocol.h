// Protocols. There is one record for each name, however many images declare it.
#pragma once

#include "model/class.h"

namespace miniobjc {

struct ProtocolRecord {
  struct Requirement {
    objc_method_description description;
    const char *extendedTypes; // with class names and block signatures, if the compiler gave them
  };
  struct Section {
    Vector<Requirement> methods;
    PropertyList properties;
  };

  Section &section(bool required, bool instance) { return sections[required][instance]; }
  // Whether a loader may add the members: there is nothing but a name, as from a forward
  // declaration, or the runtime's own stand-in, which this clears away. Needs classesLock.
  bool openForDeclaration();

  Section sections[2][2];
  Vector<Protocol *> included;
  bool registered = false;
  bool isStandIn = false;
};

} // namespace miniobjc

// Every ABI's protocol struct starts with an isa and a name, so a loader can turn one into this.
struct objc_protocol {
  Class isa;
  const char *name;
  miniobjc::ProtocolRecord *record;
};

namespace miniobjc {

// The class of protocol objects, set at start-up before any is made.
extern Class protocolClass;

// Whether the class or a superclass adopts the protocol. Takes classesLock.
bool conformsOrInherits(Class cls, Protocol *protocol);

// These need classesLock.

// The registered protocol with this name. If there is none, it is made empty, at `place` if given.
Protocol *internProtocol(const char *name, void *place = nullptr);
// Adds a protocol to a class's or a protocol's list, unless it is there.
void listProtocol(Vector<Protocol *> &protocols, Protocol *protocol);
// Searches the protocol and those it includes. Null if none has the method.
const ProtocolRecord::Requirement *findRequirement(Protocol *protocol, const Selector *key,
                                                   bool required, bool instance);

} // namespace miniobjc
