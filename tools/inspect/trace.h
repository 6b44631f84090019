// Tells of each allocation, and on request of messages, retains and releases.
#pragma once

#include "core.h"

namespace miniobjc {

// Its members answer those of Observer that have the same names.
struct Trace {
  bool allocations = false, messages = false, counting = false;
  Vector<String> classNames;    // all classes if empty
  Vector<String> disposedNames; // of those, the ones that have named a class that is now gone

  bool covers(Class cls) const;

  bool mayCache(Class cls, const Selector *key) const;
  void enters(Class cls, const char *function) const;
  void sent(id receiver, SEL selector, Class cls, IMP imp, bool inTwoSteps) const;
  void born(id object, size_t size) const;
  void placed(id object) const;
  void counts(id object, int change) const;
  void died(id object) const;
};

} // namespace miniobjc
