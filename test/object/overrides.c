// Each way of changing a method closes each fast path that would skip it: at once, in subclasses,
// and for instances that exist already.
#include "objects.h"

static Class parent, child;
static id instance, weak;

static void use_alloc(void) { objc_release(objc_alloc(child)); }
static void use_alloc_init(void) { objc_release(objc_alloc_init(child)); }
static void use_new(void) { objc_release(objc_opt_new(child)); }
static void use_retain(void) { objc_release(objc_retain(instance)); }
static void use_autorelease(void) {
  void *pool = objc_autoreleasePoolPush();
  objc_retainAutorelease(instance);
  objc_autoreleasePoolPop(pool);
}
static void use_retain_count(void) { CHECK_EQUAL(SEND(uintptr_t, instance, "retainCount"), 1); }
static void use_weak(void) {
  objc_initWeak(&weak, instance);
  CHECK(objc_loadWeakRetained(&weak) == instance);
  objc_release(instance);
  objc_destroyWeak(&weak);
}
static void use_self(void) { CHECK(objc_opt_self(instance) == instance); }
static void use_class(void) { CHECK(objc_opt_class(instance) == child); }
static void use_self_of_class(void) { CHECK(objc_opt_self((id)child) == (id)child); }
static void use_class_of_class(void) { CHECK(objc_opt_class((id)child) == child); }
static void use_kind(void) { CHECK(objc_opt_isKindOfClass(instance, parent)); }
static void use_responds(void) { CHECK(objc_opt_respondsToSelector(instance, NAMED("hash"))); }

static const struct path {
  const char *method;
  void (*use)(void);
} paths[] = {
    {"+alloc", use_alloc},
    {"+alloc", use_new},
    {"+allocWithZone:", use_alloc},
    {"+allocWithZone:", use_alloc_init},
    {"-init", use_alloc_init},
    {"-init", use_new},
    {"-dealloc", use_alloc},
    {"-retain", use_retain},
    {"-release", use_retain},
    {"-release", use_autorelease},
    {"-autorelease", use_autorelease},
    {"-retainCount", use_retain_count},
    {"-_tryRetain", use_weak},
    {"-_isDeallocating", use_weak},
    {"-allowsWeakReference", use_weak},
    {"-retainWeakReference", use_weak},
    {"+new", use_new},
    {"-self", use_self},
    {"+self", use_self_of_class},
    {"-class", use_class},
    {"+class", use_class_of_class},
    {"-isKindOfClass:", use_kind},
    {"-respondsToSelector:", use_responds},
};

static const struct path *path;
static IMP standard;

// Every method above has at most one argument and a result in an integer register.
static id spy(METHOD, void *argument) {
  log_event("seen");
  return ((id(*)(id, SEL, void *))(void (*)(void))standard)(self, selector, argument);
}

static SEL selector_of_path(void) { return NAMED(path->method + 1); }
static Class side_of(Class cls) { return path->method[0] == '+' ? meta_of(cls) : cls; }
static Method method_of_path(void) {
  return class_getInstanceMethod(side_of(nsobject()), selector_of_path());
}

static void check_path(void (*change)(void)) {
  parent = make_class(nsobject(), "Parent");
  child = make_class(make_class(parent, "Middle"), "Child");
  instance = objc_alloc(child);
  standard = method_getImplementation(method_of_path());
  path->use();
  path->use();
  change();
  for (int round = 0; round < 2; ++round) {
    path->use();
    if (!*take_events())
      check_fail(__FILE__, __LINE__, path->method);
  }
}

static void check_every_path(void (*change)(void)) {
  for (path = paths; path < paths + sizeof paths / sizeof *paths; ++path)
    CHECK_WARNS("", check_path(change));
}

static void add_to_parent(void) { ADD_METHOD(side_of(parent), path->method + 1, spy); }
static id retain_noisily(METHOD) {
  log_event("retain");
  return _objc_rootRetain(self);
}

TEST(an_owned_object_follows_its_class_to_another_root_that_later_overrides_retain) {
  objc_release(objc_alloc(nsobject()));
  id object = objc_alloc(nsobject());
  Class root = make_class(Nil, "OtherRoot");
  object_setClass(object, root);
  objc_retain(object);
  ADD_METHOD(root, "retain", retain_noisily);
  objc_retain(object);
  CHECK_EVENTS("retain");
  CHECK_EQUAL(_objc_rootRetainCount(object), 3);
  object_dispose(object);
}

TEST(adding_a_method_closes_its_fast_path) { check_every_path(add_to_parent); }

static void replace_in_parent(void) {
  CHECK(!class_replaceMethod(side_of(parent), selector_of_path(), MINIOBJC_IMP(spy), NULL));
}
TEST(replacing_an_inherited_method_closes_its_fast_path) { check_every_path(replace_in_parent); }

static void replace_in_root(void) {
  CHECK(class_replaceMethod(side_of(nsobject()), selector_of_path(), MINIOBJC_IMP(spy), NULL));
}
TEST(replacing_a_method_of_nsobject_closes_its_fast_path) { check_every_path(replace_in_root); }

static void set_in_root(void) { method_setImplementation(method_of_path(), MINIOBJC_IMP(spy)); }
TEST(setting_an_implementation_closes_its_fast_path) { check_every_path(set_in_root); }

static void exchange_in_root(void) {
  Class other = make_class(nsobject(), "Other");
  ADD_METHOD(other, "spy", spy);
  method_exchangeImplementations(class_getInstanceMethod(other, NAMED("spy")), method_of_path());
}
TEST(exchanging_implementations_closes_their_fast_paths) { check_every_path(exchange_in_root); }

static void set_superclass(void) {
  Class stepparent = make_class(nsobject(), "Stepparent");
  ADD_METHOD(side_of(stepparent), path->method + 1, spy);
  CHECK(class_setSuperclass(parent, stepparent) == nsobject());
}
TEST(a_new_superclass_closes_the_fast_paths_it_overrides) { check_every_path(set_superclass); }

static void subclass_afterwards(void) {
  add_to_parent();
  objc_release(instance);
  child = make_class(child, "Grandchild");
  instance = objc_alloc(child);
  take_events();
}
TEST(a_later_subclass_inherits_the_override) { check_every_path(subclass_afterwards); }

TEST(an_override_leaves_the_superclass_alone) {
  standard = class_getMethodImplementation(nsobject(), NAMED("retain"));
  ADD_METHOD(make_class(mortal_class(), "Custom"), "retain", spy);
  object_dispose(objc_retain(new_mortal()));
  CHECK_EVENTS("");
}

static int retains;
static id counting_retain(id self) {
  ++retains;
  return _objc_rootRetain(self);
}

TEST(the_counting_marker_vouches_for_methods_replaced_before_it_and_not_after) {
  Class cls = make_class(nsobject(), "Adapted");
  instance = objc_alloc(cls);
  const IMP imp = MINIOBJC_IMP(counting_retain);
  class_addMethod(cls, NAMED("retain"), imp, "@@:");
  class_replaceMethod(cls, NAMED("retain"), imp, "@@:");
  class_addMethod(cls, NAMED("_ARCCompliantRetainRelease"), imp, "v@:");
  objc_retain(instance);
  CHECK_EQUAL(retains, 0);
  class_replaceMethod(cls, NAMED("retain"), imp, "@@:");
  objc_retain(instance);
  CHECK_EQUAL(retains, 1);
}

static id stand_in(METHOD) { return instance; }
static long answer(METHOD) { return 42; }

TEST(a_method_added_to_a_built_in_class_overrides_like_any_other) {
  Class helper = make_class(nsobject(), "Helper");
  ADD_METHOD(helper, "answer", answer);
  instance = objc_alloc(helper);
  id protocol = (id)objc_getProtocol("NSObject");
  CHECK(SEND(id, protocol, "self") == protocol);
  ADD_METHOD(object_getClass(protocol), "self", stand_in);
  ADD_METHOD(object_getClass(protocol), "forwardingTargetForSelector:", stand_in);
  CHECK(objc_opt_self(protocol) == instance);
  CHECK_EQUAL(SEND(long, protocol, "answer"), 42);
}
