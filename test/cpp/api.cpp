// <miniobjc/objc.hpp> in plain C++.
#include "check.h"

#include <miniobjc/invoke.h>
#include <miniobjc/objc.hpp>

#include <array>
#include <cfenv>
#include <memory>
#include <tuple>
#include <unordered_set>

using namespace miniobjc;

#define CHECK_REFUSED(message, ...) CHECK_TEXT(refusal([&] { __VA_ARGS__; }).c_str(), message)

namespace {

template <class Action> std::string refusal(Action action) {
  try {
    action();
  } catch (const std::invalid_argument &error) {
    return error.what();
  }
  return "nothing was refused";
}

Class root() { return objc_getClass("NSObject"); }
uintptr_t countOf(const Strong &object) { return _objc_rootRetainCount(object.get()); }

struct Point {
  double x, y;
};
struct Rect {
  Point origin, size;
};
struct [[gnu::packed]] Packed {
  char tag;
  int value;
};
struct Extended {
  long double value;
};
union Mixed {
  long double real;
  int whole;
};
// Small, but returned in memory for its destructor.
struct Guarded {
  int value;
  ~Guarded() { value = 0; }
};
struct Unassignable {
  const int value;
};

// ---- Sending

// Makes the method twice, because only the first closure of a type needs no trampoline.
template <class R, class Make, class Read> void checkResult(Make makeValue, Read read) {
  static int serial = 0;
  for (const int offset : {10, 20}) {
    const std::string name = __PRETTY_FUNCTION__ + std::to_string(++serial);
    ClassBuilder base(name.c_str());
    base.method("get:", [=](id, int argument) -> R { return makeValue(argument + offset); });
    ClassBuilder derived((name + "Derived").c_str(), base.finish());
    const Strong object = make(derived.finish());

    for (int round = 0; round < 2; ++round) // a miss, then a hit
      CHECK_EQUAL(read(send<R>(object, "get:"_sel, 1)), offset + 1);
    CHECK_EQUAL(read(sendSuper<R>(derived.cls(), object, "get:"_sel, 2)), offset + 2);
    CHECK_EQUAL(read(send<R>(nil, "get:"_sel, 3)), 0);
  }
}

TEST(scalar_results_arrive_and_are_zero_for_nil) {
  const auto same = [](auto value) { return value; };
  checkResult<int>(same, same);
  checkResult<double>(same, same);
  checkResult<long double>(same, same);
  CHECK(!send<double Point::*>(nil, "coordinate"_sel));
}

TEST(struct_results_take_the_right_trampoline) {
  std::feclearexcept(FE_INVALID);
  const auto value = [](const auto &result) -> int { return result.value; };
  checkResult<Point>([](double n) { return Point{0, n}; }, [](Point p) { return p.y; });
  checkResult<Rect>([](double n) { return Rect{{}, {0, n}}; }, [](Rect r) { return r.size.y; });
  checkResult<Packed>([](int n) { return Packed{'p', n}; }, value);
  checkResult<Extended>([](long double n) { return Extended{n}; }, value);
  checkResult<Mixed>([](long double n) { return Mixed{n}; }, [](const Mixed &m) { return m.real; });
  checkResult<Unassignable>([](int n) { return Unassignable{n}; }, value);
  CHECK(!std::fetestexcept(FE_INVALID));
}

TEST(non_trivial_results_take_the_right_trampoline) {
  checkResult<Guarded>([](int n) { return Guarded{n}; }, [](const Guarded &g) { return g.value; });
  checkResult<std::string>([](int n) { return std::string(n, 'x'); },
                           [](const std::string &text) { return text.size(); });
  checkResult<std::unique_ptr<int>>([](int n) { return std::make_unique<int>(n); },
                                    [](std::unique_ptr<int> n) { return n ? *n : 0; });
  const auto first = [](const auto &result) { return std::get<0>(result); };
  checkResult<std::pair<int, int>>([](int n) { return std::pair(n, 0); }, first);
  checkResult<std::tuple<int>>([](int n) { return std::tuple(n); }, first);
}

TEST(a_signature_converts_arguments_and_passes_references) {
  ClassBuilder builder("Named");
  auto name = builder.ivar<std::string>("name");
  builder.method("append:times:", [name](id self, const std::string &text, long times) {
    while (times--)
      name(self) += text;
  });
  builder.method("name", [name](id self) -> std::string & { return name(self); });
  builder.method("take:", [](id, std::unique_ptr<int> number) { return *number; });
  const Strong object = make(builder.finish());

  send<void(const std::string &, long)>(object, "append:times:"_sel, "ab", 2);
  CHECK(&send<std::string &>(object, "name"_sel) == &name(object));
  CHECK_TEXT(name(object).c_str(), "abab");
  CHECK_EQUAL(send<int>(object, "take:"_sel, std::make_unique<int>(7)), 7);
  CHECK_REFUSED("name was sent to nil, and its result has no zero value",
                send<std::string &>(nil, "name"_sel));
}

const Selector beforeMain = "isProxy"_sel;

TEST(a_literal_is_the_registered_selector) {
  CHECK(SEL(beforeMain) == sel_registerName("isProxy"));
  run_threads(4, [](int) { CHECK(SEL("with:colons:"_sel) == sel_registerName("with:colons:")); });
}

static_assert(familyOf("init") == Family::Init && familyOf("_initWith:") == Family::Init);
static_assert(familyOf("newThing") == Family::Owning && familyOf("copy:") == Family::Owning);
static_assert(familyOf("initialize") == Family::Other && familyOf("news") == Family::Other);

// ---- Ownership

TEST(strong_pointers_count_and_weak_ones_clear) {
  Strong first = make(root());
  const Weak weak = first;
  Strong second = first;
  CHECK_EQUAL(countOf(first), 2);
  Strong third = std::move(second);
  CHECK_EQUAL(countOf(first), 2);
  CHECK(first == third && first != nil && weak.lock() == first);
  CHECK_EQUAL(std::unordered_set<Strong>({first, third}).size(), 1);

  std::vector<Weak> copies(1, weak);
  copies.resize(100); // moves the first
  copies[1] = copies[0];
  copies[2] = first.get();
  first = nil;
  CHECK(copies[0].lock() && copies[1].lock() && copies[2].lock());
  third = nil;
  CHECK(!weak.lock() && !copies[0].lock() && !copies[1].lock() && !copies[2].lock());
}

TEST(a_pool_drains_at_the_end_of_its_scope) {
  Weak weak;
  {
    const AutoreleasePool pool;
    weak = objc_autorelease(static_cast<id>(make(root()).detach()));
    CHECK(weak.lock());
  }
  CHECK(!weak.lock());
}

TEST(strong_results_follow_the_method_family) {
  ClassBuilder builder("Owner");
  Class cls = builder.cls();
  auto held = builder.ivar<Strong>("held");
  builder.method("initWith:", [cls, held](id self, const Strong &value) {
    Strong result = value ? sendSuper<Strong>(cls, self, "init"_sel) : nil;
    if (result)
      held(result) = value;
    return result;
  });
  builder.method("held", [held](id self) { return held(self); });
  builder.method("newThing", [](id) { return make(root()); });
  builder.finish();

  const Strong value = make(root());
  Strong owner = send<Strong>(send<Strong>(cls, "alloc"_sel), "initWith:"_sel, value);
  CHECK_EQUAL(countOf(owner), 1);
  CHECK_EQUAL(countOf(value), 2);
  CHECK_EQUAL(countOf(send<Strong>(owner, "newThing"_sel)), 1);
  CHECK_EQUAL(countOf(send<Strong>(owner, sel_registerName("newThing"))), 1);
  {
    const AutoreleasePool pool;
    CHECK(send<Strong>(owner, "held"_sel) == value);
    CHECK(send<id>(owner, "held"_sel) == value.get());
  }
  owner = nil;
  CHECK_EQUAL(countOf(value), 1);

  Strong failing = send<Strong>(cls, "alloc"_sel);
  CHECK(!send<Strong>(failing, "initWith:"_sel, nil));
  CHECK_EQUAL(countOf(failing), 1);
}

TEST(a_body_may_return_a_strong_reference_or_a_weak) {
  ClassBuilder builder("Child");
  auto toy = builder.ivar<Strong>("toy");
  auto parent = builder.ivar<Weak>("parent");
  builder.method("setToy:", [toy](id self, Strong &&value) { toy(self) = std::move(value); });
  builder.method("toy", [toy](id self) -> const Strong & { return toy(self); });
  builder.method("parent", [parent](id self) { return parent(self); });
  const Strong child = make(builder.finish()), value = make(root());
  {
    const AutoreleasePool pool;
    CHECK(!send<Strong>(child, "parent"_sel));
    parent(child) = value;
    send(child, "setToy:"_sel, value);
    CHECK(send<Strong>(child, "toy"_sel) == value);
    CHECK(send<id>(child, "parent"_sel) == value.get());
  }
  CHECK_EQUAL(countOf(value), 2);
}

// ---- Encodings

enum class Level : short { Low };
struct Node {
  Node *next;
  int values[2];
  id object;
};
struct Flags {
  unsigned first : 1, second : 1;
};
struct Tally {
  std::atomic<int> count;
};
struct Huge {
  int values[1000];
};

TEST(encodings_are_derived) {
#define CHECK_ENCODING(wanted, ...) CHECK_TEXT((encoding<__VA_ARGS__>().c_str()), wanted)
  CHECK_ENCODING("Q", unsigned long);
  CHECK_ENCODING("s", Level);
  CHECK_ENCODING("B", const bool);
  CHECK_ENCODING("D", long double);
  CHECK_ENCODING("r*", const char *);
  CHECK_ENCODING("^v", void *);
  CHECK_ENCODING("^?", void (*)());
  CHECK_ENCODING("^i", int &);
  CHECK_ENCODING("^@", id *);
  CHECK_ENCODING("#", Class);
  CHECK_ENCODING(":", SEL);
  CHECK_ENCODING("@", Weak);
  CHECK_ENCODING("[2[3f]]", float[2][3]);
  CHECK_ENCODING("{Rect={Point=dd}{Point=dd}}", Rect);
  CHECK_ENCODING("{Node=^{Node}ii@}", Node);
  CHECK_ENCODING("{array=fff}", std::array<float, 3>);
  CHECK_ENCODING("^{Incomplete}", struct Incomplete *);
  CHECK_ENCODING("{Packed}", Packed);
  CHECK_ENCODING("{Flags}", Flags);
  CHECK_ENCODING("{Huge}", Huge);
  CHECK_ENCODING("{Tally}", Tally);
  CHECK_ENCODING("{Guarded}", Guarded);
  CHECK_ENCODING("(Mixed)", Mixed);
}

TEST(derived_encodings_serve_run_time_calls) {
  ClassBuilder builder("Geometry");
  builder.method("rectAt:", [](id, Point origin) { return Rect{origin, {3, 4}}; });
  builder.method("guarded", [](id) { return Guarded{1}; });
  const Strong object = make(builder.finish());

  Point origin{1, 2};
  void *arguments[] = {&origin};
  Rect rect{};
  miniobjc_error error;
  CHECK(miniobjc_invoke(object.get(), "rectAt:"_sel, arguments, 1, &rect, sizeof rect, &error));
  CHECK(rect.origin.y == 2 && rect.size.y == 4);
  CHECK(!miniobjc_invoke(object.get(), "guarded"_sel, nullptr, 0, &rect, sizeof rect, &error));
}

// ---- Classes

std::string events;
char failAt = 0;

template <char letter> struct Noisy {
  Noisy() {
    if (letter == failAt)
      throw std::invalid_argument("constructor failed");
    events += letter;
  }
  ~Noisy() { events += static_cast<char>(letter - 'A' + 'a'); }
};

TEST(ivars_are_built_in_order_and_destroyed_in_reverse) {
  ClassBuilder base("Base");
  base.ivar<Noisy<'A'>>("a");
  ClassBuilder derived("Derived", base.finish());
  derived.ivar<Noisy<'B'>[2]>("b");
  derived.ivar<Noisy<'C'>>("c");
  derived.finish();

  make(derived.cls());
  CHECK_TEXT(events.c_str(), "ABBCcbba");
  events.clear();
  failAt = 'C';
  CHECK_REFUSED("constructor failed", make(derived.cls()));
  CHECK_TEXT(events.c_str(), "ABBbba");
}

TEST(ivars_get_their_initial_value_and_alignment) {
  struct alignas(64) Line {
    char byte;
  };
  ClassBuilder builder("Initial");
  auto zero = builder.ivar<int>("zero");
  auto five = builder.ivar("five", 5);
  auto text = builder.ivar<std::string>("text", "longer than any inline buffer");
  auto line = builder.ivar<Line>("line");
  const Strong object = make(builder.finish());
  CHECK_EQUAL(zero(object), 0);
  CHECK_EQUAL(five(object), 5);
  CHECK_TEXT(text(object).c_str(), "longer than any inline buffer");
  CHECK_EQUAL(reinterpret_cast<uintptr_t>(&line(object)) % 64, 0);
}

TEST(reflection_knows_strong_and_weak_ivars) {
  ClassBuilder base("Odd");
  base.ivar<char>("byte");
  ClassBuilder builder("Links", base.finish());
  builder.ivar<char[200]>("gap");
  auto strong = builder.ivar<Strong>("strong");
  auto weak = builder.ivar<Weak>("weak");
  const Strong object = make(builder.finish());

  Strong value = make(root());
  for (const char *name : {"strong", "weak"})
    object_setIvar(object.get(), class_getInstanceVariable(builder.cls(), name), value.get());
  CHECK_EQUAL(countOf(value), 2);
  value = nil;
  CHECK(weak(object).lock() == strong(object));
  strong(object) = nil;
  CHECK(!weak(object).lock());
}

int twice(id, int number) { return 2 * number; }
int thrice(id, int number) { return 3 * number; }

TEST(functions_class_methods_and_protocols_can_be_added) {
  ClassBuilder base("Arithmetic");
  base.method("twice:", twice).method("thrice:", thrice).protocol(objc_getProtocol("NSObject"));
  base.classMethod("depth", [](Class) { return 1; });
  ClassBuilder derived("Deeper", base.finish());
  derived.classMethod("depth", [cls = derived.cls()](Class self) {
    return sendSuper<int>(cls, self, "depth"_sel) + 1;
  });
  const Strong object = make(derived.finish());

  CHECK_EQUAL(send<int>(object, "twice:"_sel, 5), 10);
  CHECK_EQUAL(send<int>(object, "thrice:"_sel, 5), 15);
  CHECK_EQUAL(send<int>(derived.cls(), "depth"_sel), 2);
  CHECK(class_conformsToProtocol(base.cls(), objc_getProtocol("NSObject")));
  CHECK_TEXT(method_getTypeEncoding(class_getInstanceMethod(base.cls(), "twice:"_sel)), "i@:i");
}

TEST(a_replacement_can_call_the_original) {
  Class cls = ClassBuilder("Wrapped").method("twice:", twice).finish();
  const Strong object = make(cls);
  for (int layer = 1; layer <= 3; ++layer) {
    const Implementation<int(int)> original(cls, "twice:"_sel);
    replaceMethod(cls, "twice:", [original](id self, int n) { return original(self, n) + 1; });
    CHECK_EQUAL(send<int>(object, "twice:"_sel, 5), 10 + layer);
  }
  CHECK_REFUSED("class Wrapped has no method absent", Implementation<void()>(cls, "absent"_sel));
}

TEST(the_builder_names_what_it_refuses) {
  CHECK_REFUSED("cannot make class NSObject: its name is not available", ClassBuilder("NSObject"));
  CHECK_REFUSED("cannot make class Orphan: its superclass is not a registered class",
                ClassBuilder("Orphan", objc_getClass("Misspelt")));
  ClassBuilder builder("Strict"), rival("Strict");
  builder.ivar<int>("count");
  CHECK_REFUSED(
      "class Strict cannot have ivar count: the name is taken, or instances are too large",
      builder.ivar<int>("count"));
  CHECK_REFUSED("method twice of class Strict does not fit a body that takes self and 1 more",
                builder.method("twice", twice));
  CHECK_REFUSED("class Strict cannot adopt a protocol that is nil", builder.protocol(nil));
  builder.finish();
  CHECK_REFUSED("class Strict cannot have ivar late: it is finished", builder.ivar<int>("late"));
  CHECK_REFUSED("class Strict lost its name to another class", rival.finish());
}

TEST(an_unfinished_class_leaves_nothing_behind) {
  ClassBuilder("Abandoned").ivar<int>("count");
  CHECK(!objc_lookUpClass("Abandoned"));
  CHECK(ClassBuilder("Abandoned").finish());
}

} // namespace
