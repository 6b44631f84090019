// Throws objects before and after it runs a plug-in, which it opens or has built in.
#include <objc/NSObject.h>

#include <dlfcn.h>

static bool catches_an_object(void) {
  id object = [[NSObject new] autorelease];
  @try {
    @throw object;
  } @catch (NSObject *caught) {
    return caught == object;
  }
}

int main(int count, char **arguments) {
  if (!catches_an_object())
    return 1;
  void *plugin = dlopen(count > 1 ? arguments[1] : NULL, RTLD_NOW);
  bool (*works)(void) = plugin ? (bool (*)(void))dlsym(plugin, "works") : NULL;
  return !(works && works() && catches_an_object());
}
