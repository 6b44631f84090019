// Libraries that the runtime uses without showing them to the rest of the process.
//
// ELF has no private dependency. If the runtime needed mimalloc, another library's `reallocf` would
// become mimalloc's; if it needed libstdc++, a plug-in for libc++ would get half of each. So the
// build makes the runtime's references to both weak, and names neither. The dynamic linker binds
// those that the process defines anyway, and this binds the rest.
#pragma once

namespace miniobjc {

enum class Bind : bool { Unbound, All };

// Points weak references at what `library`, a handle from dlopen, or its dependencies define.
void bindReferences(void *library, Bind which);

} // namespace miniobjc
