#include "zombies.h"

#include "checkers.h"
#include "report.h"
#include "stack.h"

namespace miniobjc {
namespace {

// The name is a copy, because the class may be disposed of.
struct Grave {
  const char *className;
  Stack death;
};

struct Graveyard {
  FlatMap<id, Grave> graves;
  FlatSet<std::string_view> classNames;
};
MINIOBJC_GLOBAL Immortal<Graveyard> graveyard;

constinit Class zombieClass = nullptr;

String describe(Stack stack, Symbols &symbols) {
  String text;
  for (const uintptr_t address : stack) {
    const String place = Symbols::placeOf(address);
    const String &name = symbols.nameOf(address);
    text.append("    ").append(name);
    if (name != place)
      text.append(" (").append(place).append(")");
    text += '\n';
  }
  return text;
}

} // namespace

// It is never registered, so the program's list of classes stays as it was. With no methods, every
// message misses the cache; with an -autorelease, objc_autorelease sends one.
void defineZombieClass() {
  if (zombieClass)
    return;
  zombieClass = core().allocateClassPair(nullptr, "_MiniobjcZombie", 0);
  const auto autorelease = +[](id self, SEL selector) { reportZombie(self, nameOf(selector)); };
  core().addMethod(zombieClass, keyOf(Known::Autorelease), MINIOBJC_IMP(autorelease), "@16@0:8");
}

bool isZombieClass(Class cls) { return cls && cls == zombieClass; }

void giveZombieClass(id object) {
  const Isa isa = isaOf(object);
  // An owner would count without a look at the class.
  const Isa zombie =
      isa.isPacked()
          ? isa.withOwner(Owner::Deallocating).withoutClass().withClass(zombieClass, false)
          : Isa::raw(zombieClass);
  isaWord(object).store(zombie.word(), std::memory_order_release);
}

void bury(id object) {
  Class cls = core().classOf(object);
  // An object that dies with its monitor held has lost its class, and a Foundation may have marked
  // it with a word that is none.
  const char *name = hasIsa(asObject(cls)) ? nameOf(cls) : "?";
  const Stack death = currentStack();
  {
    const CoreGuard guard(core().leafLock);
    auto copy = graveyard->classNames.find(name);
    if (copy == graveyard->classNames.end())
      copy = graveyard->classNames.insert(copyString(name)).first;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): copyString ends it.
    graveyard->graves[object] = {copy->data(), death};
  }
  giveZombieClass(object);
}

void reportZombie(id object, const char *use) {
  checkWithSanitizer(object);
  Grave grave{"?", {}};
  {
    const CoreGuard guard(core().leafLock);
    if (const auto found = graveyard->graves.find(object); found != graveyard->graves.end())
      grave = found->second;
  }
  Symbols symbols;
  report(printable(format("objc: -[%s %s]: message sent to deallocated instance %p",
                          grave.className, use, static_cast<void *>(object))) +
         "\n  It died in:\n" + describe(grave.death, symbols) + "  It is used in:\n" +
         describe(currentStack(), symbols));
  abort();
}

} // namespace miniobjc
