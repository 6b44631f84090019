// What the trampolines need to know of the processor.
#pragma once

namespace miniobjc {

void detectVectorRegisters();

} // namespace miniobjc
