// Connects the tools to the runtime.
#pragma once

namespace miniobjc {

// Starts those that the environment asks for, before any class is realized.
void startTools();

} // namespace miniobjc
