// The types of a method, one at a time.
#include "model/encoding.h"
#include "model/members.h"

#include <objc/encoding.h>

namespace miniobjc {
namespace {

SignatureCursor typesOf(Method method) {
  return SignatureCursor(method && method->description.types ? method->description.types : "");
}

// The result is at position 0. The text has null data if there is no such type.
std::string_view typeAt(Method method, size_t position) {
  SignatureCursor types = typesOf(method);
  for (Type type; types.next(type); --position)
    if (position == 0)
      return type.text();
  return {};
}

char *copyOut(std::string_view text) {
  return text.data() ? strndup(text.data(), text.size()) : nullptr;
}

void writeOut(std::string_view text, char *buffer, size_t size) {
  if (buffer)
    std::fill(buffer + text.copy(buffer, size), buffer + size, '\0');
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

unsigned method_getNumberOfArguments(Method method) {
  SignatureCursor types = typesOf(method);
  unsigned count = 0;
  for (Type type; types.next(type);)
    ++count;
  return count ? count - 1 : 0;
}

char *method_copyReturnType(Method method) { return copyOut(typeAt(method, 0)); }

char *method_copyArgumentType(Method method, unsigned index) {
  return copyOut(typeAt(method, size_t{index} + 1));
}

void method_getReturnType(Method method, char *buffer, size_t size) {
  writeOut(typeAt(method, 0), buffer, size);
}

void method_getArgumentType(Method method, unsigned index, char *buffer, size_t size) {
  writeOut(typeAt(method, size_t{index} + 1), buffer, size);
}
