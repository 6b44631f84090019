// A barrier that one thread makes all the others execute, so that their fast paths need none.
#pragma once

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace miniobjc {

class ProcessBarrier {
public:
  // False if the system has none. The child of a fork keeps it.
  static bool enable() { return enabled_ = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED); }

  // False if it is not enabled, or fails with errno set.
  static bool run() { return enabled_ && membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED); }

private:
  static bool membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

  static inline bool enabled_ = false;
};

} // namespace miniobjc
