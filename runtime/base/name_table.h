// A table of named records that is read without a lock.
//
// Records are never removed and never move. A full table is replaced by one twice its size and then
// kept, because a reader may still be in it; all those together are smaller than the live one.
#pragma once

#include "base/containers.h"

#include <atomic>

namespace miniobjc {

// A string with its hash. Names are short, so both hashing and comparing go a word at a time with
// no call into libc.
class Name {
public:
  Name() = default;
  explicit Name(const char *text) : text_(text), size_(static_cast<uint32_t>(strlen(text))) {
    uint64_t hash = size_;
    for (size_t at = 0; at < lastWordOffset(); at += 8)
      hash = mix(hash ^ load<uint64_t>(at));
    hash_ = static_cast<uint32_t>(mix(hash ^ lastWord()));
  }

  const char *text() const { return text_; }
  size_t hash() const { return hash_; }

  // The same name with characters of its own, which are never freed.
  Name persisted() const {
    Name copy = *this;
    copy.text_ = copyString({text_, size_});
    return copy;
  }

  bool operator==(const Name &other) const {
    if (hash_ != other.hash_ || size_ != other.size_)
      return false;
    for (size_t at = 0; at < other.lastWordOffset(); at += 8)
      if (load<uint64_t>(at) != other.load<uint64_t>(at))
        return false;
    return lastWord() == other.lastWord();
  }

private:
  template <class Word> uint64_t load(size_t at) const {
    Word word;
    memcpy(&word, text_ + at, sizeof word);
    return word;
  }

  size_t lastWordOffset() const { return size_ > 8 ? size_ - 8 : 0; }

  // The last eight bytes, or all of a shorter name, from loads that may overlap.
  uint64_t lastWord() const {
    if (size_ >= 8)
      return load<uint64_t>(size_ - 8);
    if (size_ >= 3)
      return load<uint32_t>(0) << 32 | load<uint32_t>(size_ - 3);
    return size_ == 0 ? 0 : load<uint16_t>(0);
  }

  const char *text_ = nullptr;
  uint32_t size_ = 0, hash_ = 0;
};

// `Record` has a member `Name name`. Callers of insert() hold a lock of their own.
template <class Record> class NameTable {
public:
  [[gnu::always_inline]] Record *find(const Name &name) const {
    // The mask is read first and written last, so it never exceeds the slots it is used with. With
    // newer slots it can only cause a miss, which callers confirm under their lock.
    const size_t mask = mask_.load(std::memory_order_acquire);
    const Slot *slots = slots_.load(std::memory_order_acquire);
    for (size_t step = 0; step <= mask; ++step) {
      Record *record = slots[(name.hash() + step) & mask].load(std::memory_order_acquire);
      if (!record || record->name == name)
        return record;
    }
    return nullptr;
  }

  void insert(Record *record) {
    if (++count_ > mask_ / 2)
      grow();
    place(slots_, mask_, record);
  }

private:
  using Slot = std::atomic<Record *>;

  static void place(Slot *slots, size_t mask, Record *record) {
    size_t index = record->name.hash() & mask;
    while (slots[index].load(std::memory_order_relaxed))
      index = (index + 1) & mask;
    slots[index].store(record, std::memory_order_release);
  }

  void grow() {
    const size_t mask = std::max<size_t>(mask_ * 2 + 1, 255);
    // One more slot links to the table before, so that leak checkers see it is still in use.
    auto *slots = static_cast<Slot *>(orOutOfMemory(calloc(mask + 2, sizeof(Slot))));
    Slot *old = slots_;
    slots[mask + 1] = reinterpret_cast<Record *>(old);
    for (size_t index = 0; index <= mask_; ++index)
      if (Record *record = old[index].load(std::memory_order_relaxed))
        place(slots, mask, record);
    slots_.store(slots, std::memory_order_release);
    mask_.store(mask, std::memory_order_release);
  }

  Slot none_ = nullptr;
  std::atomic<Slot *> slots_ = &none_;
  std::atomic<size_t> mask_ = 0;
  size_t count_ = 0;
};

} // namespace miniobjc
