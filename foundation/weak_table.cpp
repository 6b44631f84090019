#include "weak_table.h"

#include <atomic>

namespace miniobjc::foundation {

WeakTable::Slot::Slot(const Policy &policy, void *item) : policy_(policy) {
  if (policy.isWeak())
    objc_initWeak(&content_, static_cast<id>(item));
  else
    content_ = static_cast<id>(policy.acquire(item));
}

WeakTable::Slot::~Slot() {
  if (policy_.isWeak())
    objc_destroyWeak(&content_);
  else
    policy_.relinquish(content_);
}

std::optional<Item> WeakTable::Slot::load() {
  if (!policy_.isWeak())
    return Item(policy_.holdsObjects() ? Item(Strong(content_)) : static_cast<void *>(content_));
  Strong object = Strong::adopt(objc_loadWeakRetained(&content_));
  return object ? std::optional<Item>(std::move(object)) : std::nullopt;
}

// This takes no reference, so it cannot come to make the last release.
bool WeakTable::Slot::isDead() {
  return policy_.isWeak() && !std::atomic_ref(content_).load(std::memory_order_relaxed);
}

std::optional<WeakTable::Pair> WeakTable::Entry::load() {
  std::optional<Item> liveKey = key.load(), liveValue = value.load();
  if (liveKey && liveValue)
    return Pair{std::move(*liveKey), std::move(*liveValue)};
  return std::nullopt;
}

std::optional<WeakTable::Found> WeakTable::find(void *key, size_t hash) {
  for (auto [place, end] = entries_.equal_range(hash); place != end; ++place)
    if (std::optional<Pair> pair = place->second.load(); pair && keys.equal(pair->key.pointer, key))
      return Found{place, std::move(*pair)};
  return std::nullopt;
}

std::optional<WeakTable::Pair> WeakTable::find(void *key) {
  std::optional<Found> found = find(key, keys.hash(key));
  return found ? std::optional(std::move(found->pair)) : std::nullopt;
}

void WeakTable::set(void *key, void *value) {
  // Dead entries then take no more room than live ones did, at a constant cost for each addition.
  if (entries_.size() >= sizeToSweepAt_)
    count();
  const size_t hash = keys.hash(key);
  const std::optional<Found> found = find(key, hash);
  if (found && found->pair.value.pointer == value)
    return;
  const auto old = found ? entries_.extract(found->place) : Entries::node_type();
  entries_.emplace(std::piecewise_construct, std::tuple(hash),
                   std::forward_as_tuple(*this, found ? found->pair.key.pointer : key, value));
  ++mutations;
}

void WeakTable::remove(void *key) {
  if (const std::optional<Found> found = find(key, keys.hash(key))) {
    ++mutations;
    entries_.extract(found->place);
  }
}

void WeakTable::clear() {
  ++mutations;
  std::exchange(entries_, {});
}

size_t WeakTable::count() {
  std::vector<Entries::node_type> dead;
  for (auto next = entries_.begin(); next != entries_.end();)
    if (const auto place = next++; place->second.key.isDead() || place->second.value.isDead())
      dead.push_back(entries_.extract(place));
  sizeToSweepAt_ = entries_.size() * 2 + 8;
  dead.clear();
  return entries_.size();
}

std::vector<WeakTable::Pair> WeakTable::pairs() {
  std::vector<Pair> live;
  live.reserve(count());
  for (auto &[hash, entry] : entries_)
    if (std::optional<Pair> pair = entry.load())
      live.push_back(std::move(*pair));
  return live;
}

} // namespace miniobjc::foundation
