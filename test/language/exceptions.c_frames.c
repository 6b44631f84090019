#include <unwind.h>

void note(const char *step);

static void note_step(const char **step) { note(*step); }

void through_c(void (*body)(void)) {
  __attribute__((cleanup(note_step), unused)) const char *step = "c ";
  body();
}

static void note_freed(_Unwind_Reason_Code reason, struct _Unwind_Exception *exception) {
  (void)reason, (void)exception;
  note("freed ");
}

void throw_foreign(void) {
  static struct _Unwind_Exception exception;
  exception = (struct _Unwind_Exception){.exception_class = 1234, .exception_cleanup = note_freed};
  _Unwind_RaiseException(&exception);
}
