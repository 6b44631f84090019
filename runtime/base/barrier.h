// Interruptions that one thread imposes on all the others, so that their fast paths need no barrier
// and no atomic operation.
#pragma once

namespace miniobjc {

// Makes every thread execute a full memory barrier, if the system can.
void fenceAllThreads();

// Whether the kernel will abort restartable sequences on request.
bool canAbortSequences();
// When this returns, each restartable sequence that had begun has been aborted, or its store can be
// seen. False if the kernel has refused and a far slower way was taken.
bool abortAllSequences();

} // namespace miniobjc
