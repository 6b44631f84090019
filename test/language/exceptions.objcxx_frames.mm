extern "C" void note(const char *step);

extern "C" void through_objcxx(void (*body)()) {
  @try {
    body();
  } @finally {
    note("objc++ ");
  }
}
