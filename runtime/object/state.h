// The word that holds an object's reference count, and the one way to change it. It is the packed
// isa, or else a word in a header; the same code serves both.
#pragma once

#include "object/home.h"
#include "object/owner.h"

#include <optional>

namespace miniobjc {

struct PackedState {
  using Value = Isa;
  id object;

  void *address() const { return object; }
  std::atomic_ref<uintptr_t> word() const { return isaWord(object); }
  Sequence asOwner() const { return whileOwning(static_cast<char *>(address()) + Isa::ownerByte); }
  Owner owner(Isa isa) const {
    assert(isa.isPacked());
    return isa.owner();
  }
  void markShared() const {
    for (uintptr_t old = word(); isThread(Isa(old).owner());)
      if (word().compare_exchange_weak(old, Isa(old).withOwner(Owner::Shared).word()))
        return;
  }
};

struct HeaderState {
  using Value = HeaderCount;
  id object;
  Header &header = headerOf(object);

  void *address() const { return &header.count; }
  std::atomic_ref<uintptr_t> word() const { return std::atomic_ref(header.count); }
  Sequence asOwner() const { return whileOwning(&header.owner); }
  Owner owner(HeaderCount) const { return header.owner.load(std::memory_order_acquire); }
  void markShared() const { header.owner = Owner::Shared; }
};

// Stores release and loads acquire, so whoever sees the last reference also sees all that the other
// references' holders did.
template <class State> typename State::Value load(State state) {
  return typename State::Value(state.word().load(std::memory_order_acquire));
}

// The fast way to replace `old`, which only the owner can take.
template <class State, class Value>
[[gnu::always_inline]] inline bool storeAsOwner(State state, Value old, Value next) {
  return __builtin_expect(state.asOwner().replace(state.address(), old.word(), next.word()), true);
}

template <class State, class Value> bool compareAndSwap(State state, Value old, Value next) {
  uintptr_t expected = old.word();
  if (state.word().compare_exchange_strong(expected, next.word())) [[likely]]
    return true;
  Backoff::afterCollision();
  return false;
}

// Takes the object from its owner, if that is another thread. False if `old` is then out of date.
template <class State, class Value> bool prepareForAtomics(State state, Value old) {
  const Owner owner = state.owner(old);
  if (!isThread(owner) || mayUseAtomics(owner)) [[likely]]
    return true;
  const Takeover takeover(owner, classOf(state.object));
  state.markShared();
  return false;
}

// False if the word must be read again.
template <class State, class Value> bool tryStore(State state, Value old, Value next) {
  return storeAsOwner(state, old, next) ||
         (prepareForAtomics(state, old) && compareAndSwap(state, old, next));
}

// Replaces the word with what `change` makes of it, unless that is nothing. Returns the old word.
template <class State, class Change> typename State::Value update(State state, Change change) {
  for (;;) {
    const auto old = load(state);
    const std::optional<typename State::Value> next = change(old);
    if (!next || tryStore(state, old, *next))
      return old;
  }
}

// Sets a flag in a packed isa, and returns the word as it was.
inline Isa setFlag(id object, Isa::Flag flag) {
  return update(PackedState{object}, [flag](Isa isa) {
    return isa.hasAny(flag) ? std::nullopt : std::optional(isa.with(flag));
  });
}

// For the fast paths, which read each word once: returns `action(state, word, class)` if
// the count is in the object's own block, and false otherwise. The object has an isa.
template <class Action> [[gnu::always_inline]] inline bool inPlace(id object, Action action) {
  const Isa isa = load(PackedState{object});
  const Home home = homeOf(object, isa);
  if (home == Home::Isa) [[likely]]
    return action(PackedState{object}, isa, isa.packedClass());
  if (__builtin_expect(home != Home::Header, false))
    return false;
  const HeaderState state{object};
  return action(state, load(state), isa.cls());
}
#define MINIOBJC_INLINED __attribute__((always_inline))

} // namespace miniobjc
