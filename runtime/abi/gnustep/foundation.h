// How the runtime adapts to a Foundation that was written for libobjc2.
#pragma once

namespace miniobjc::gnustep {

// Looks for the classes of a Foundation, after an image is linked. Needs classesLock.
void meetFoundation();

} // namespace miniobjc::gnustep
