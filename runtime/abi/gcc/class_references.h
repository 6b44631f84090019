// Under this ABI, each use of a class's name in the source is a call of objc_get_class with a
// string literal. The address of a literal stands for its text, which saves hashing it every time.
#pragma once

namespace miniobjc::gcc {

// The image that contains `address` is never unloaded, so its read-only strings never change.
void trustLiteralsNear(const void *address);

} // namespace miniobjc::gcc
