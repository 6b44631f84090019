// Instance variables and the layout they add up to.
#pragma once

#include "model/class.h"

namespace miniobjc {

// These need classesLock. Loaders call them while describing a class.

// Records an ivar at the offset it gives. It does not change the class's size.
void defineIvar(Class cls, objc_ivar ivar);
// Makes instances at least this long and this aligned.
void reserveInstanceSpace(Class cls, size_t usedSize, size_t alignment);
// Gives `ownership` to the ivars that a layout string (see class_getIvarLayout) marks, counting
// words from the first whole one at or after `start`.
void applyIvarLayout(Class cls, const uint8_t *layout, size_t start,
                     objc_ivar::Ownership ownership);

} // namespace miniobjc
