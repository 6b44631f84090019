// Exceptions. Every ABI throws the same thing, a C++ exception of type `id`; they differ in how a
// function's unwinding table names the class of a @catch clause.
#pragma once

#include "language/exception_record.h"

#include <cstddef>

namespace miniobjc {

// Whether a clause for `cls` takes `object`. A clause for a missing class takes nothing.
bool clauseTakes(Class cls, id object);

// A clause as the C++ personality sees it: a std::type_info. Compilers emit these, pointing into a
// vtable that they name themselves, so the vtable is spelt out here.
struct ClauseType {
  const void *virtuals;
  const char *name;
};

struct ClauseVtable {
  using Takes = bool(const ClauseType &clause, id object);

  template <Takes takes> static constexpr ClauseVtable of() { return {.catches = doCatch<takes>}; }

  ptrdiff_t offsetToTop = 0;
  const std::type_info *type = &typeid(std::type_info);
  struct {
    void *complete, *deleting; // a type_info is never destroyed
  } destructors{};
  bool (*isPointer)() = [] { return true; };
  bool (*isFunction)() = [] { return false; };
  bool (*catches)(const ClauseType *, const std::type_info *, void **);
  bool (*upcasts)() = [] { return false; };

private:
  template <Takes takes>
  static bool doCatch(const ClauseType *clause, const std::type_info *thrownType, void **thrown) {
    const std::optional<id> object = objectIn(*thrownType, *thrown);
    if (!object || !takes(*clause, *object))
      return false;
    *thrown = *object;
    return true;
  }
};

// @catch (id).
inline bool takesAnyObject(const ClauseType &, id) { return true; }
inline constexpr ClauseVtable anyObjectVtable = ClauseVtable::of<takesAnyObject>();
inline constexpr ClauseType anyObjectClause{&anyObjectVtable.destructors, "id"};

} // namespace miniobjc
