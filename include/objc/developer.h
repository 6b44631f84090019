/* What happens when an image for GNUstep's ABI defines a class whose name is taken. */
#ifndef MINIOBJC_OBJC_DEVELOPER_H
#define MINIOBJC_OBJC_DEVELOPER_H

#include <objc/objc.h>

enum objc_developer_mode_np {
  /* The first class keeps the name, and a warning says so. This is the default. */
  objc_developer_mode_user,
  /* The new class takes the name. If the two have the same superclass and ivars, the old one gets
     the new methods too, and so do its instances. */
  objc_developer_mode_developer
};

MINIOBJC_API void objc_setDeveloperMode_np(enum objc_developer_mode_np mode);

#endif
