// Dead objects that keep their memory, and a class that no message gets past.
#pragma once

#include "core.h"

namespace miniobjc {

void defineZombieClass();
bool isZombieClass(Class cls);

// These take a destructed object. The second also notes its class and where it died.
void giveZombieClass(id object);
void bury(id object);

// Aborts with the zombie's class and where it died. `use` is a selector's name.
[[noreturn]] void reportZombie(id object, const char *use);

} // namespace miniobjc
