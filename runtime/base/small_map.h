// A map from non-null pointers that keeps its first entries in place. Most objects have one or two
// associations, and a few have a million.
#pragma once

#include "base/containers.h"

#include <array>

namespace miniobjc {

template <class Key, class Value> class SmallMap {
public:
  Value *find(Key key) {
    if (Entry *entry = findInPlace(key))
      return &entry->value;
    if (!rest_)
      return nullptr;
    const auto found = rest_->find(key);
    return found == rest_->end() ? nullptr : &found.value();
  }

  // The key must be absent.
  void insert(Key key, Value value) {
    if (Entry *vacant = findInPlace(nullptr)) {
      *vacant = {key, value};
      return;
    }
    if (!rest_)
      rest_.reset(make<FlatMap<Key, Value>>());
    rest_->emplace(key, value);
  }

  void erase(Key key) {
    if (Entry *entry = findInPlace(key))
      entry->key = nullptr;
    else if (rest_)
      if (const auto found = rest_->find(key); found != rest_->end())
        eraseAndShrink(*rest_, found);
  }

  bool empty() const { return !first_[0].key && !first_[1].key && (!rest_ || rest_->empty()); }

  template <class Visit> void forEach(Visit visit) const {
    for (const Entry &entry : first_)
      if (entry.key)
        visit(entry.key, entry.value);
    if (rest_)
      for (const auto &[key, value] : *rest_)
        visit(key, value);
  }

private:
  struct Entry {
    Key key = nullptr;
    [[no_unique_address]] Value value{};
  };

  Entry *findInPlace(Key key) {
    for (Entry &entry : first_)
      if (entry.key == key)
        return &entry;
    return nullptr;
  }

  std::array<Entry, 2> first_;
  Unique<FlatMap<Key, Value>> rest_;
};

} // namespace miniobjc
