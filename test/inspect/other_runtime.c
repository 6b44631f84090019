/* Linked against a stand-in for another runtime, which an RPATH leads to. The stand-in is this same
   file, and its functions fail. */
#include <objc/runtime.h>

#ifdef STAND_IN
Class objc_getClass(const char *name) { return (void)name, Nil; }
id class_createInstance(Class cls, size_t extra) { return (void)cls, (void)extra, nil; }
#else
int main(void) { return class_createInstance(objc_getClass("NSObject"), 0) ? 0 : 9; }
#endif
