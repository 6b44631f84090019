// Flags: -std=c++17
#include <objc/objc.h>

#include <cstdio>
#include <cstdlib>
#include <exception>

extern "C" {

void note(const char *step);

void through_cxx(void (*body)()) {
  try {
    body();
  } catch (const std::exception &) {
    note("wrong ");
  } catch (...) {
    note("c++ ");
    throw;
  }
}

void through_noexcept(void (*body)()) noexcept { body(); }

void through_exception_ptr(void (*body)()) {
  std::exception_ptr stored;
  try {
    body();
  } catch (...) {
    stored = std::current_exception();
  }
  std::rethrow_exception(stored);
}

void throw_int() { throw 7; }
void throw_from_cxx(id object) { throw object; }

id catch_id(void (*body)()) {
  try {
    body();
  } catch (id object) {
    return object;
  }
  return nullptr;
}

int catch_int(void (*body)()) {
  try {
    body();
  } catch (int number) {
    return number;
  }
  return 0;
}

int uncaught_count() { return std::uncaught_exceptions(); }

void set_noisy_terminate_handler() {
  std::set_terminate([] {
    fputs("terminated\n", stderr);
    abort();
  });
}
}
