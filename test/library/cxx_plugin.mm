// A plug-in that uses all of its C++ runtime. It is also compiled as plain C++.
#include <exception>

#ifdef __OBJC__
#include <objc/NSObject.h>

static void throwObject(id object) { @throw object; }

static bool objectsMixWithExceptions() {
  id object = [[NSObject new] autorelease];
  int steps = 0;
  try {
    throwObject(object);
  } catch (NSObject *caught) {
    steps += caught == object;
  }
  try {
    @try {
      throw 5;
    } @finally {
      ++steps;
    }
  } catch (int number) {
    steps += number;
  }
  return steps == 7;
}
#else
static bool objectsMixWithExceptions() { return true; }
#endif

extern "C" bool works() {
  std::exception_ptr kept;
  try {
    throw std::bad_exception();
  } catch (...) {
    kept = std::current_exception();
  }
  try {
    std::rethrow_exception(kept);
  } catch (const std::bad_exception &) {
    return objectsMixWithExceptions() && std::uncaught_exceptions() == 0;
  }
}
