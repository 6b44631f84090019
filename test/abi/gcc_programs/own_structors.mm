// Written for GCC's runtime, which leaves it to the program to construct and destroy C++ ivars.
// Flags: -Wno-objc-root-class
#include <objc/message.h>
#include <objc/runtime.h>

#include <cstdio>

struct Part {
  Part() { puts("constructed"); }
  ~Part() { puts("destroyed"); }
};

@interface Whole {
  Class isa;
  Part part;
}
@end

@implementation Whole
@end

static void send(id receiver, const char *name) {
  SEL selector = sel_registerName(name);
  objc_msg_lookup(receiver, selector)(receiver, selector);
}

int main() {
  id whole = class_createInstance(objc_getClass("Whole"), 0);
  send(whole, ".cxx_construct");
  send(whole, ".cxx_destruct");
  object_dispose(whole);
}
