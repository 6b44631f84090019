// Prints the name of the zone that the alloc family uses.
#include <miniobjc/zone.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include <stdio.h>

int main(void) {
  id object = objc_opt_new(objc_getClass("NSObject"));
  puts(miniobjc_object_zone(object) == miniobjc_zone_default() ? miniobjc_zone_default()->name
                                                               : "not the default");
  objc_release(object);
}
