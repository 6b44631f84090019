// Values that last for ever, and actions that end a scope.
#pragma once

#include <cerrno>
#include <utility>

namespace miniobjc {

// A global that is never destroyed, because other threads and destructors use the runtime during
// exit. Define one as `MINIOBJC_GLOBAL Immortal<T> name`: it is then built before start-up runs.
template <class T> class Immortal {
public:
  template <class... Arguments> explicit Immortal(Arguments... arguments) : value_(arguments...) {}
  ~Immortal() {} // NOLINT(modernize-use-equals-default): the default would be deleted.
  T &operator*() { return value_; }
  T *operator->() { return &value_; }

private:
  union {
    T value_;
  };
};
#define MINIOBJC_GLOBAL [[gnu::init_priority(101)]]

// Runs an action when a scope ends, by return or by exception.
template <class Action> class Finally {
public:
  explicit Finally(Action action) : action_(std::move(action)) {}
  Finally(const Finally &) = delete;
  Finally &operator=(const Finally &) = delete;
  ~Finally() { action_(); } // NOLINT(bugprone-exception-escape): no table reaches its limit.

private:
  Action action_;
};

// Restores errno when the result goes out of scope.
[[nodiscard]] inline auto keepingErrno() {
  return Finally([saved = errno] { errno = saved; });
}

} // namespace miniobjc
