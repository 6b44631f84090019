#include "object/pin.h"

namespace miniobjc {
namespace {

struct Pins {
  Pin *first = nullptr;
};
MINIOBJC_GLOBAL Immortal<Striped<Pins, Rank::Leaf>> pins;

} // namespace

// The link to the first pin that passes, or to the null at the end.
template <class Test> Pin **Pin::find(Pin *&list, Test test) {
  Pin **link = &list;
  while (*link && !test(**link))
    link = &(*link)->next_;
  return link;
}

Pin::Pin(id object) : object_(object) {
  auto &stripe = (*pins)[object];
  const Guard guard(stripe.lock);
  next_ = std::exchange(stripe.first, this);
  ++anywhere_;
}

Pin::~Pin() noexcept(false) {
  {
    auto &stripe = (*pins)[object_];
    const Guard guard(stripe.lock);
    *find(stripe.first, [this](Pin &pin) { return &pin == this; }) = next_;
    --anywhere_;
  }
  for (; owedReleases_; --owedReleases_)
    releaseWhenUnpinned(object_);
}

bool Pin::handOver(id object) {
  auto &stripe = (*pins)[object];
  const Guard guard(stripe.lock);
  Pin *pin = *find(stripe.first, [object](Pin &each) { return each.object_ == object; });
  if (pin)
    ++pin->owedReleases_;
  return pin;
}

void Pin::waitForOtherThreads(id object) {
  const auto isInTheWay = [object](Pin &pin) {
    return pin.object_ == object && !pthread_equal(pin.thread_, pthread_self());
  };
  for (Backoff backoff; existsAnywhere(); backoff.wait()) {
    auto &stripe = (*pins)[object];
    const Guard guard(stripe.lock);
    if (!*find(stripe.first, isInTheWay))
      return;
  }
}

void Pin::protectAcrossFork() {
  pthread_atfork(nullptr, nullptr, [] {
    const auto isLost = [](Pin &pin) { return !pthread_equal(pin.thread_, pthread_self()); };
    for (auto &stripe : *pins)
      for (Pin **link = &stripe.first; anywhere_ && *(link = find(*link, isLost)); --anywhere_)
        *link = (*link)->next_;
  });
}

} // namespace miniobjc
