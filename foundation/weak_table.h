// The storage of a weak NSHashTable or NSMapTable.
#pragma once

#include "collections.h"

#include <optional>
#include <unordered_map>

namespace miniobjc::foundation {

// An entry is dead once its weak key or its weak value is. Releasing an item runs the program's
// code, which may use the table, so an entry is always taken out before it is destroyed.
class WeakTable {
public:
  struct Pair {
    Item key, value;
  };

  // A hash table has no values.
  WeakTable(id keyFunctions, id valueFunctions) : keys(keyFunctions), values(valueFunctions) {}
  WeakTable(const WeakTable &) = delete;
  WeakTable &operator=(const WeakTable &) = delete;

  std::optional<Pair> find(void *key);
  // An equal key that is already there stays.
  void set(void *key, void *value);
  void remove(void *key);
  void clear();
  size_t count();
  std::vector<Pair> pairs();

  const Policy keys, values;
  unsigned long mutations = 0;

private:
  // Holds one item in the way that its policy says. A weak reference must not move.
  class Slot {
  public:
    Slot(const Policy &policy, void *item);
    Slot(const Slot &) = delete;
    Slot &operator=(const Slot &) = delete;
    ~Slot();

    // Nothing if it is dead.
    std::optional<Item> load();
    bool isDead();

  private:
    const Policy &policy_;
    id content_;
  };

  struct Entry {
    Entry(const WeakTable &table, void *newKey, void *newValue)
        : key(table.keys, newKey), value(table.values, newValue) {}
    std::optional<Pair> load();

    Slot key, value;
  };
  // By the hash that a key had when it was added, which a dead key can no longer be asked for.
  using Entries = std::unordered_multimap<size_t, Entry>;

  struct Found {
    Entries::iterator place;
    Pair pair;
  };
  std::optional<Found> find(void *key, size_t hash);

  Entries entries_;
  size_t sizeToSweepAt_ = 0;
};

} // namespace miniobjc::foundation
