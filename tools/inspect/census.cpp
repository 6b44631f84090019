#include "census.h"

#include "base/small_map.h"

#include <sys/single_threaded.h>

namespace miniobjc {

constinit MINIOBJC_THREAD_LOCAL Vector<Counter> *threadCounters = nullptr;

namespace {

constexpr size_t mostOrigins = size_t{1} << 25; // the width of Birth::origin

// Entry 0 of `tallies` and `sites` stands for none.
struct Books {
  Vector<Tally *> tallies;
  FlatMap<std::string_view, Tally *> named;
  Vector<Vector<Counter> *> threads;
  Vector<Site> sites;
  FlatMap<const void *, SmallMap<const Tally *, uint32_t>> sitesByStack;
};
MINIOBJC_GLOBAL Immortal<Books> books;

template <class Item> uint32_t nextIndex(Vector<Item> &items) {
  if (items.empty())
    items.emplace_back();
  if (items.size() == mostOrigins)
    fatal("the heap census has room for %zu classes or stacks", mostOrigins);
  return items.size();
}

Tally &tallyOf(Class cls) {
  if (Tally *tally = findTally(cls))
    return *tally;
  const CoreGuard guard(core().leafLock);
  auto found = books->named.find(nameOf(cls));
  if (found == books->named.end()) {
    Tally *tally = make<Tally>(copyString(nameOf(cls)), nextIndex(books->tallies));
    books->tallies.push_back(tally);
    found = books->named.emplace(tally->name, tally).first;
  }
  cls->record->observation.store(found->second, std::memory_order_release);
  return *found->second;
}

// These two need the lock.
template <class Visit> void forEachCounter(const Tally &tally, Visit visit) {
  for (Vector<Counter> *counters : books->threads)
    if (tally.index < counters->size())
      visit((*counters)[tally.index]);
}

// Notes the peak, and shares the room below it among the threads that have allocated such objects.
miniobjc_heap_usage settle(Tally &tally) {
  tally.rising.store(false, std::memory_order_relaxed);
  std::array<uint64_t, measures.size()> lives{}, peaks{}, totals{};
  for (const Measure measure : measures) {
    auto &shared = tally.gauges[measure];
    int64_t live = shared.live, total = shared.total, sharers = 0;
    forEachCounter(tally, [&](Counter &counter) {
      auto &gauge = counter.gauges[measure];
      const int64_t own = peek(gauge.live), ownTotal = peek(gauge.total);
      poke(gauge.ceiling, own);
      live += own;
      total += ownTotal;
      sharers += ownTotal > 0;
    });
    // Counters that change as they are read can add up to an impossible figure.
    live = std::clamp<int64_t>(live, 0, total);
    shared.peak = std::max(shared.peak, live);
    if (const int64_t share = live < shared.peak && sharers ? (shared.peak - live) / sharers : 0)
      forEachCounter(tally, [&](Counter &counter) {
        if (auto &gauge = counter.gauges[measure]; peek(gauge.total))
          poke(gauge.ceiling, peek(gauge.ceiling) + share);
      });
    lives[measure] = live;
    peaks[measure] = shared.peak;
    totals[measure] = total;
  }
  return {lives[Objects], lives[Bytes],    peaks[Objects],
          peaks[Bytes],   totals[Objects], totals[Bytes]};
}

void retireThread(void *) {
  const Unique<Vector<Counter>> counters(std::exchange(threadCounters, nullptr));
  const CoreGuard guard(core().leafLock);
  std::erase(books->threads, counters.get());
  for (const Counter &counter : *counters)
    if (counter.tally)
      for (const Measure measure : measures) {
        counter.tally->gauges[measure].live += counter.gauges[measure].live;
        counter.tally->gauges[measure].total += counter.gauges[measure].total;
      }
}
MINIOBJC_GLOBAL ThreadExitHook exitHook(retireThread);

Counter &counterOf(uint32_t index) {
  if (Counter *counter = findCounter(index))
    return *counter;
  const CoreGuard guard(core().leafLock);
  if (!threadCounters) {
    exitHook.arm();
    books->threads.push_back(threadCounters = make<Vector<Counter>>());
  }
  while (threadCounters->size() <= index)
    threadCounters->push_back({books->tallies[threadCounters->size()], {}});
  return threadCounters->back();
}

} // namespace

void notePeak(Counter &counter) {
  Tally &tally = *counter.tally;
  if (!__libc_single_threaded) {
    const CoreGuard guard(core().leafLock);
    settle(tally);
    return;
  }
  // A heap that grows while it frees comes here for every death.
  tally.rising.store(false, std::memory_order_relaxed);
  for (const Measure measure : measures) {
    auto &shared = tally.gauges[measure];
    shared.peak = std::max(shared.peak, shared.live + counter.gauges[measure].live);
    counter.gauges[measure].ceiling = shared.peak - shared.live;
  }
}

uint32_t countBirth(Class cls, size_t size, bool withStack) {
  const Tally &tally = tallyOf(cls);
  countUp(counterOf(tally.index), size);
  if (!withStack)
    return tally.index;

  const Stack stack = currentStack();
  const CoreGuard guard(core().leafLock);
  auto &ofStack = books->sitesByStack[stack.data()];
  if (!ofStack.find(&tally)) {
    ofStack.insert(&tally, nextIndex(books->sites));
    books->sites.push_back({&tally, stack});
  }
  const uint32_t index = *ofStack.find(&tally);
  Site &site = books->sites[index];
  ++site.liveObjects;
  ++site.totalObjects;
  site.liveBytes += size;
  site.totalBytes += size;
  return index;
}

void countDeath(uint32_t origin, size_t size, bool withStack) {
  if (withStack) {
    const CoreGuard guard(core().leafLock);
    Site &site = books->sites[origin];
    --site.liveObjects;
    site.liveBytes -= size;
    origin = site.tally->index;
  }
  countDown(counterOf(origin), size);
}

void countPlaced(Class cls) { tallyOf(cls).placed.fetch_add(1, std::memory_order_relaxed); }

uint64_t Census::births() const {
  uint64_t count = 0;
  for (const Row &row : rows)
    count += row.usage.total_objects + row.placed;
  return count;
}

Census takeCensus() {
  Census census;
  const CoreGuard guard(core().leafLock);
  for (const auto &[name, tally] : books->named)
    census.rows.push_back({tally->name, settle(*tally), tally->placed});
  if (!books->sites.empty())
    census.sites.assign(books->sites.begin() + 1, books->sites.end());
  return census;
}

miniobjc_heap_usage usageOf(Class cls) {
  Tally *tally = cls ? findTally(cls) : nullptr;
  if (!tally)
    return {};
  const CoreGuard guard(core().leafLock);
  return settle(*tally);
}

} // namespace miniobjc
