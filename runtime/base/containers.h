// Strings, vectors and hash tables in the runtime's own memory.
#pragma once

#include "base/memory.h"

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <string>
#include <vector>

namespace miniobjc {

// Folds the high half of a 128-bit product into the low one, so that every input bit counts.
inline uint64_t mix(uint64_t value) {
  const __uint128_t product = static_cast<__uint128_t>(value) * 0x9e3779b97f4a7c15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// A pointer that owns nothing. It is stored negated, or a leak checker would take it for a use of
// what it points into.
template <class Pointer> class Unseen {
public:
  Unseen() = default;
  Unseen(Pointer pointer) : negated_(-reinterpret_cast<uintptr_t>(pointer)) {}
  Pointer get() const { return reinterpret_cast<Pointer>(-negated_); }
  explicit operator bool() const { return negated_; }
  bool operator==(const Unseen &) const = default;

private:
  uintptr_t negated_ = 0;
};

// std::hash leaves pointers as they are, and their low bits are all alike.
struct Hash {
  size_t operator()(const void *pointer) const { return mix(reinterpret_cast<uintptr_t>(pointer)); }
  template <class T> size_t operator()(Unseen<T> pointer) const { return (*this)(pointer.get()); }
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
  // Or a lookup by C string would hash the address.
  size_t operator()(const char *text) const { return (*this)(std::string_view(text)); }
};

// Keeps neighbouring objects in neighbouring entries. They tend to be used together, and each
// stretch of a large table is a cache miss.
struct NeighbourHash {
  template <class T> size_t operator()(Unseen<T> object) const {
    const auto address = reinterpret_cast<uintptr_t>(object.get());
    return mix(address / 128) + address / 16;
  }
};

using String = std::basic_string<char, std::char_traits<char>, Allocator<char>>;
template <class T> using Vector = std::vector<T, Allocator<T>>;
template <class Key, class Value, class Hasher = Hash>
using FlatMap =
    tsl::robin_map<Key, Value, Hasher, std::equal_to<>, Allocator<std::pair<Key, Value>>>;
template <class Key> using FlatSet = tsl::robin_set<Key, Hash, std::equal_to<>, Allocator<Key>>;

template <class Map> bool isSparse(const Map &map, size_t leastBuckets = 64) {
  return map.bucket_count() > leastBuckets && map.size() < map.bucket_count() / 32;
}

// Gives memory back once most of a table is unused.
template <class Map> void eraseAndShrink(Map &map, typename Map::iterator entry) {
  map.erase(entry);
  if (isSparse(map)) [[unlikely]]
    map.rehash(0);
}

// For a loop from the last item to the first. clang before 16 cannot compile libstdc++'s views.
template <class Items> auto backwards(const Items &items) {
  struct Range {
    decltype(std::rbegin(items)) first, last;
    auto begin() const { return first; }
    auto end() const { return last; }
  };
  return Range{std::rbegin(items), std::rend(items)};
}

} // namespace miniobjc
