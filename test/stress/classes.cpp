// Steps that change classes while other threads send to them. A send never gets another selector's
// method, nor one that had been replaced before the send began.
#include "stress.h"

#include <dlfcn.h>

#include <array>
#include <cstring>
#include <string>

namespace stress {
namespace {

// Method N returns N. Each worker has a range of them to itself.
constexpr unsigned methodsEach = 32, methodCount = workerCount * methodsEach;
template <unsigned number> unsigned returnNumber(id, SEL) { return number; }
IMP methodOf(unsigned number) {
  static constexpr auto methods =
      []<unsigned... numbers>(std::integer_sequence<unsigned, numbers...>) {
        return std::array{returnNumber<numbers>...};
      }(std::make_integer_sequence<unsigned, methodCount>());
  return MINIOBJC_IMP(methods[number]);
}

// What one worker changes and all of them send.
struct Lane {
  SEL swizzled;
  std::atomic<unsigned> swizzlesBegun, swizzlesEnded;
  std::array<SEL, 1024> added;
  std::atomic<unsigned> addedCount;
};
std::array<Lane, workerCount> lanes;

// A chain of classes, and an instance of each.
std::array<Class, 4> chain;
std::array<id, chain.size()> receivers;

struct Sleeper {
  Class cls;
  unsigned initializations; // plain, as a program's own statics are
};
std::array<Sleeper, 256> sleepers;
Sleeper &sleeperOf(Class cls) { return sleepers[class_getVersion(cls)]; }

std::array<std::atomic<SEL>, 4096> namedSelectors;

std::string nameOf(const char *stem, size_t number) { return stem + std::to_string(number); }
SEL selectorOf(const char *stem, size_t number) {
  return sel_registerName(nameOf(stem, number).c_str());
}

Class defineClass(Class superclass, const std::string &name) {
  Class cls = objc_allocateClassPair(superclass, name.c_str(), 0);
  REQUIRE(cls);
  objc_registerClassPair(cls);
  return cls;
}

// By each of the ways that read the cache.
unsigned ask(Random &random, id receiver, SEL selector) {
  const unsigned way = random.below(4);
  const IMP imp = way == 0   ? objc_msg_lookup(receiver, selector)
                  : way == 1 ? class_getMethodImplementation(object_getClass(receiver), selector)
                             : MINIOBJC_IMP(objc_msgSend);
  using Function = unsigned (*)(id, SEL);
  return reinterpret_cast<Function>(reinterpret_cast<void (*)()>(imp))(receiver, selector);
}

void checkSwizzled(Random &random, id receiver, unsigned index) {
  const Lane &lane = lanes[index];
  const unsigned oldest = lane.swizzlesEnded.load(std::memory_order_acquire);
  const unsigned number = ask(random, receiver, lane.swizzled);
  // A read-modify-write, which no processor moves ahead of the send's loads.
  const unsigned newest = lanes[index].swizzlesBegun.fetch_add(0);
  REQUIRE(number / methodsEach == index);
  REQUIRE((number - oldest) % methodsEach <= newest - oldest);
}

} // namespace

void prepareClasses() {
  Class superclass = objc_getRequiredClass("NSObject");
  for (size_t depth = 0; depth < chain.size(); ++depth) {
    superclass = chain[depth] = defineClass(superclass, nameOf("Link", depth));
    receivers[depth] = class_createInstance(superclass, 0);
  }
  for (unsigned index = 0; index < workerCount; ++index) {
    lanes[index].swizzled = selectorOf("swizzled", index);
    class_addMethod(chain[0], lanes[index].swizzled, methodOf(index * methodsEach), "I@:");
  }

  const auto initialize = [](Class self, SEL) { ++sleeperOf(self).initializations; };
  const auto count = [](Class self, SEL) { return sleeperOf(self).initializations; };
  for (size_t index = 0; index < sleepers.size(); ++index) {
    Class cls = defineClass(index ? sleepers[index / 2].cls : nullptr, nameOf("Sleeper", index));
    class_setVersion(cls, static_cast<int>(index));
    sleepers[index].cls = cls;
  }
  Class meta = object_getClass(reinterpret_cast<id>(sleepers[0].cls));
  class_addMethod(meta, sel_registerName("initialize"), MINIOBJC_IMP(+initialize), "v@:");
  class_addMethod(meta, sel_registerName("count"), MINIOBJC_IMP(+count), "I@:");
}

void swizzle(Worker &worker) {
  Lane &lane = lanes[worker.index];
  const unsigned version = ++lane.swizzlesBegun;
  const IMP imp = methodOf(worker.index * methodsEach + version % methodsEach);
  if (worker.random.below(2))
    class_replaceMethod(chain[0], lane.swizzled, imp, "I@:");
  else
    method_setImplementation(class_getInstanceMethod(chain.back(), lane.swizzled), imp);
  lane.swizzlesEnded.store(version, std::memory_order_release);
}

void sendToSwizzled(Worker &worker) {
  for (unsigned sent = 0; sent < 8; ++sent)
    checkSwizzled(worker.random, worker.random.among(receivers), worker.random.below(workerCount));
}

void addMethod(Worker &worker) {
  Lane &lane = lanes[worker.index];
  const unsigned count = lane.addedCount.load(relaxed);
  if (count == lane.added.size())
    return;
  SEL selector = lane.added[count] = selectorOf("added", count * workerCount + worker.index);
  // The cache remembers a no as well.
  REQUIRE(!class_respondsToSelector(worker.random.among(chain), selector));
  REQUIRE(class_addMethod(chain[0], selector, methodOf(count % methodCount), "I@:"));
  lane.addedCount.store(count + 1, std::memory_order_release);
}

void sendToAdded(Worker &worker) {
  Random &random = worker.random;
  const Lane &lane = random.among(lanes);
  const unsigned count = lane.addedCount.load(std::memory_order_acquire);
  for (unsigned sent = 0; count && sent < 8; ++sent) {
    const unsigned index = random.below(count);
    REQUIRE(class_respondsToSelector(random.among(chain), lane.added[index]));
    REQUIRE(ask(random, random.among(receivers), lane.added[index]) == index % methodCount);
  }
}

void makeAndDisposeClass(Worker &worker) {
  Random &random = worker.random;
  const std::string name = nameOf("Passing", worker.index);
  REQUIRE(!objc_getClass(name.c_str()));
  Class cls = defineClass(random.among(chain), name);
  REQUIRE(objc_getClass(name.c_str()) == cls);
  id object = objc_alloc_init(cls);
  for (unsigned index = 0; index < workerCount; ++index)
    checkSwizzled(random, object, index);
  SEL overridden = random.among(lanes).swizzled;
  const unsigned number = random.below(methodCount);
  REQUIRE(class_addMethod(cls, overridden, methodOf(number), "I@:"));
  REQUIRE(ask(random, object, overridden) == number);
  objc_release(object);
  // These walk every class while other threads dispose of theirs.
  if (random.below(64) == 0) {
    _objc_flush_caches(nullptr);
    REQUIRE(objc_getClassList(nullptr, 0) > static_cast<int>(sleepers.size()));
  }
  objc_disposeClassPair(cls);
}

void sendFirstMessage(Worker &worker) {
  id cls = reinterpret_cast<id>(worker.random.among(sleepers).cls);
  REQUIRE(ask(worker.random, cls, sel_registerName("count")) == 1);
}

void registerSelector(Worker &worker) {
  const unsigned index = worker.random.below(namedSelectors.size());
  const std::string name = nameOf("named", index);
  SEL selector = sel_registerName(name.c_str());
  REQUIRE(sel_getName(selector) == name);
  SEL earlier = namedSelectors[index].exchange(selector, relaxed);
  REQUIRE(!earlier || earlier == selector);
}

// See plugin.m.
void openPlugin(Worker &worker) {
  const unsigned number = 1 + worker.random.below(PLUGIN_COUNT);
  void *plugin = dlopen((nameOf(PLUGIN_STEM, number) + ".so").c_str(), RTLD_NOW);
  REQUIRE(plugin);
  SEL selector = selectorOf("plugin", number);
  REQUIRE(ask(worker.random, worker.random.among(receivers), selector) == number);
  Class cls = objc_getClass(nameOf("Plugin", number).c_str());
  REQUIRE(dlclose(plugin) == 0);
  REQUIRE(ask(worker.random, reinterpret_cast<id>(cls), selector) == number);
}

} // namespace stress
