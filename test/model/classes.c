// Making, finding and changing classes, their ivars and their methods.
#include "objects.h"

#include <stdlib.h>
#include <string.h>

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }

static bool lists(const void *list, const void *item) {
  for (const void *const *each = list; each && *each; ++each)
    if (*each == item)
      return true;
  return false;
}

TEST(nil_and_null_give_nothing) {
  SEL init = NAMED("init");
  IMP imp = MINIOBJC_IMP(one);
  CHECK(!object_getClass(nil) && !object_isClass(nil) && !objc_opt_self(nil));
  CHECK(!objc_opt_class(nil) && !objc_opt_isKindOfClass(nil, nsobject()));
  CHECK(!objc_opt_respondsToSelector(nil, init) && !class_respondsToSelector(Nil, init));
  CHECK(!objc_getClass(NULL) && !objc_lookUpClass(NULL) && !objc_getMetaClass(NULL));
  CHECK(!class_isMetaClass(Nil) && !class_getSuperclass(Nil) && !class_getVersion(Nil));
  CHECK(!class_getInstanceSize(Nil) && !class_getImageName(Nil) && !class_getIvarLayout(Nil));
  CHECK(!class_setSuperclass(Nil, nsobject()) && !objc_duplicateClass(Nil, "Copy", 0));
  CHECK(!objc_allocateClassPair(nsobject(), NULL, 0) && !class_addIvar(Nil, "x", 1, 0, "c"));
  CHECK(!class_getInstanceVariable(Nil, "isa") && !class_getInstanceVariable(nsobject(), NULL));
  CHECK(!class_getClassVariable(Nil, "isa") && !object_getIvar(nil, NULL));
  CHECK(!ivar_getName(NULL) && !ivar_getTypeEncoding(NULL) && !ivar_getOffset(NULL));
  CHECK(!class_getInstanceMethod(Nil, init) && !class_getInstanceMethod(nsobject(), NULL));
  CHECK(!class_getClassMethod(Nil, init) && !class_getMethodImplementation(Nil, init));
  CHECK(!class_addMethod(Nil, init, imp, "") && !class_addMethod(nsobject(), NULL, imp, ""));
  CHECK(!class_replaceMethod(nsobject(), init, NULL, "") && !method_setImplementation(NULL, imp));
  CHECK(!method_getName(NULL) && !method_getImplementation(NULL) && !method_getDescription(NULL));
  CHECK(!method_getTypeEncoding(NULL) && !NAMED(NULL) && !sel_isMapped(NULL));
  unsigned ivars = 1, methods = 1, names = 1;
  CHECK(!class_copyIvarList(Nil, &ivars) && !class_copyMethodList(Nil, &methods));
  CHECK(!objc_copyClassNamesForImage(NULL, &names) && ivars + methods + names == 0);
  objc_registerClassPair(Nil);
  objc_disposeClassPair(Nil);
  class_setVersion(Nil, 1);
  method_exchangeImplementations(NULL, class_getInstanceMethod(nsobject(), init));
  CHECK_TEXT(class_getName(Nil), "nil");
  CHECK_TEXT(object_getClassName(nil), "nil");
  CHECK_TEXT(sel_getName(NULL), "<null selector>");
}

TEST(a_selector_is_one_record_with_a_copy_of_its_name) {
  char name[] = "walk:with:";
  SEL selector = NAMED(name);
  name[0] = 't';
  CHECK_TEXT(sel_getName(selector), "walk:with:");
  CHECK(sel_getUid("walk:with:") == selector && sel_isEqual(selector, NAMED("walk:with:")));
  CHECK(!sel_isEqual(selector, NAMED(name)) && !sel_isEqual(selector, NULL));
  CHECK(sel_isMapped(selector) && !sel_isMapped((SEL)(const void *[2]){name}));
  CHECK_TEXT(sel_getName(NAMED("")), "");
}

TEST(looking_up_a_selector_does_not_register_it) {
  CHECK(!sel_lookUpByName(NULL) && !sel_lookUpByName("novel") && !sel_lookUpByName("novel"));
  SEL novel = NAMED("novel");
  CHECK(sel_lookUpByName("novel") == novel);
}

TEST(the_untyped_casts_return_their_argument) {
  id object = (id)nsobject();
  CHECK(objc_retainedObject(object) == object && objc_unretainedObject(object) == object);
  CHECK(objc_unretainedPointer(object) == object);
}

TEST(a_class_is_visible_from_its_registration_to_its_disposal) {
  const int before = objc_getClassList(NULL, 0);
  char name[] = "Passing";
  Class cls = begin_class(nsobject(), name);
  name[0] = 'M';
  CHECK(!objc_getClass("Passing") && !objc_allocateClassPair(cls, "Early", 0));
  objc_registerClassPair(cls);
  for (int round = 0; round < 100; ++round)
    CHECK(objc_getClass("Passing") == cls && objc_lookUpClass("Passing") == cls);
  CHECK(objc_getMetaClass("Passing") == meta_of(cls) && objc_getRequiredClass("Passing") == cls);
  CHECK(!objc_allocateClassPair(nsobject(), "Passing", 0));
  unsigned count = 0;
  Class *all = objc_copyClassList(&count), some[2] = {Nil, Nil};
  CHECK((int)count == before + 1 && lists((void *)all, cls) && !all[count]);
  CHECK(objc_getClassList(some, 1) == before + 1 && some[0] && !some[1]);
  free((void *)all);
  objc_disposeClassPair(cls);
  CHECK(!objc_getClass("Passing") && objc_getClassList(NULL, 0) == before);
  CHECK_DIES("Passing", objc_getRequiredClass("Passing"));
  cls = make_class(nsobject(), "Passing");
  CHECK(objc_getClass("Passing") == cls);
}

TEST(metaclasses_mirror_their_classes_and_end_at_the_root_class) {
  Class root = make_class(Nil, "Root"), heir = make_class(root, "Heir");
  CHECK(class_getSuperclass(heir) == root && !class_getSuperclass(root));
  CHECK(class_getSuperclass(meta_of(heir)) == meta_of(root));
  CHECK(class_getSuperclass(meta_of(root)) == root);
  CHECK(meta_of(meta_of(heir)) == meta_of(root) && meta_of(meta_of(root)) == meta_of(root));
  CHECK(class_isMetaClass(meta_of(heir)) && !class_isMetaClass(heir));
  CHECK(object_isClass((id)heir) && object_isClass((id)meta_of(heir)));
  CHECK_TEXT(class_getName(meta_of(heir)), "Heir");
  CHECK(!objc_allocateClassPair(meta_of(root), "Odd", 0));
  ADD_METHOD(root, "number", one);
  CHECK_EQUAL(SEND(long, heir, "number"), 1);
  class_replaceMethod(root, NAMED("number"), MINIOBJC_IMP(two), NULL);
  CHECK_EQUAL(SEND(long, heir, "number"), 2);
}

TEST(a_class_and_its_metaclass_have_their_extra_bytes_and_a_version) {
  Class cls = objc_allocateClassPair(nsobject(), "Roomy", 100);
  objc_registerClassPair(cls);
  Class sides[] = {cls, meta_of(cls)};
  for (int index = 0; index < 2; ++index) {
    CHECK(memcmp(object_getIndexedIvars((id)sides[index]), (char[100]){0}, 100) == 0);
    memset(object_getIndexedIvars((id)sides[index]), 0xff, 100);
  }
  CHECK(SEND(Class, cls, "class") == cls && class_getVersion(cls) == 0);
  CHECK_TEXT(class_getName(cls), "Roomy");
  class_setVersion(cls, 3);
  CHECK(class_getVersion(cls) == 3 && class_getVersion(meta_of(cls)) == 7);
  CHECK(!objc_allocateClassPair(nsobject(), "Huge", SIZE_MAX));
}

TEST(only_a_dynamic_class_with_no_subclass_is_disposed_of) {
  Class parent = make_class(Nil, "Parent"), child = make_class(parent, "Child");
  CHECK_WARNS("Parent: it has subclasses", objc_disposeClassPair(parent);
              CHECK(objc_getClass("Parent")));
  CHECK_WARNS("NSObject", objc_disposeClassPair(nsobject()); CHECK(nsobject()));
  CHECK_WARNS("metaclass", objc_disposeClassPair(meta_of(child)));
  id value = new_mortal();
  objc_setAssociatedObject((id)child, child, value, OBJC_ASSOCIATION_RETAIN);
  objc_release(value);
  objc_disposeClassPair(child);
  objc_disposeClassPair(parent);
  objc_disposeClassPair(begin_class(nsobject(), "Unregistered"));
  CHECK_EVENTS("dealloc");
  CHECK(!objc_getClass("Parent"));
}

TEST(a_duplicate_has_the_members_of_its_original_and_then_its_own_life) {
  Class original = begin_class(nsobject(), "Original");
  CHECK(class_addIvar(original, "size", 24, 3, "[3q]"));
  objc_registerClassPair(original);
  ADD_METHOD(original, "number", one);
  ADD_CLASS_METHOD(original, "number", two);
  CHECK(class_addProperty(original, "size", NULL, 0));
  CHECK(class_addProtocol(original, objc_getProtocol("NSObject")));
  CHECK(!objc_duplicateClass(original, "Original", 0));
  Class copy = objc_duplicateClass(original, "Copy", 0);
  class_replaceMethod(original, NAMED("number"), MINIOBJC_IMP(two), NULL);
  objc_disposeClassPair(original);
  id object = objc_opt_new(copy);
  CHECK(objc_getClass("Copy") == copy && class_getSuperclass(copy) == nsobject());
  CHECK(SEND(long, object, "number") == 1 && SEND(long, copy, "number") == 2);
  CHECK(class_getInstanceSize(copy) == 32 && class_getInstanceVariable(copy, "size"));
  CHECK(class_getProperty(copy, "size"));
  CHECK(class_conformsToProtocol(copy, objc_getProtocol("NSObject")));
  objc_release(object);
}

static void log_initialize(METHOD) { log_event(class_getName((Class)self)); }

TEST(a_duplicate_shares_the_metaclass_ivars_and_properties_of_its_original) {
  Class original = begin_class(nsobject(), "Original");
  CHECK(class_addIvar(original, "size", 8, 3, "q") && class_addProperty(original, "size", NULL, 0));
  CHECK(!objc_duplicateClass(original, "Early", 0));
  objc_registerClassPair(original);
  Class copy = objc_duplicateClass(original, "Copy", 0);
  CHECK(meta_of(copy) == meta_of(original));
  CHECK(class_getInstanceVariable(copy, "size") == class_getInstanceVariable(original, "size"));
  CHECK(class_getProperty(copy, "size") == class_getProperty(original, "size"));
  ADD_CLASS_METHOD(original, "initialize", log_initialize);
  ADD_CLASS_METHOD(original, "number", two);
  id object = class_createInstance(copy, 0);
  CHECK(SEND(Class, object, "class") == copy);
  CHECK_EVENTS("Original");
  CHECK_EQUAL(SEND(long, copy, "number"), 2);
  objc_release(object);
  objc_disposeClassPair(copy);
  CHECK(!objc_getClass("Copy") && SEND(long, original, "number") == 2);
  CHECK_EVENTS("");
}

TEST(a_new_superclass_changes_what_is_inherited_unless_it_forms_a_cycle) {
  Class old = make_class(nsobject(), "Old"), next = make_class(nsobject(), "Next");
  Class cls = make_class(old, "Moving"), heir = make_class(cls, "Heir");
  ADD_CLASS_METHOD(old, "number", one);
  ADD_METHOD(old, "old", one);
  ADD_CLASS_METHOD(next, "number", two);
  CHECK(SEND(long, heir, "number") == 1 && class_respondsToSelector(heir, NAMED("old")));
  CHECK(class_setSuperclass(cls, next) == old && class_getSuperclass(cls) == next);
  CHECK(SEND(long, heir, "number") == 2 && !class_respondsToSelector(heir, NAMED("old")));
  objc_disposeClassPair(old);
  CHECK_WARNS("cycle", CHECK(!class_setSuperclass(next, heir));
              CHECK(class_getSuperclass(next) == nsobject()));
}

static objc_hook_getClass next_class_hook;
static BOOL find_ghost(const char *name, Class *result) {
  if (strcmp(name, "Ghost") != 0)
    return next_class_hook(name, result);
  *result = make_class(nsobject(), "Ghost");
  return YES;
}

TEST(the_class_hook_is_asked_for_missing_classes) {
  objc_setHook_getClass(find_ghost, &next_class_hook);
  CHECK(!objc_lookUpClass("Ghost") && !objc_getClass("Nobody") && objc_getClass("NSObject"));
  CHECK_TEXT(class_getName(objc_getClass("Ghost")), "Ghost");
}

static objc_hook_getImageName next_image_hook;
static BOOL name_mortal_image(Class cls, const char **result) {
  *result = "heaven";
  return cls == mortal_class() || next_image_hook(cls, result);
}

static BOOL look_for_both(const char *name, Class *result) {
  log_event(name);
  CHECK(!objc_getClass("Ping") && !objc_getClass("Pong"));
  return next_class_hook(name, result);
}

TEST(a_class_hook_is_not_asked_for_a_name_that_it_is_working_on) {
  objc_setHook_getClass(look_for_both, &next_class_hook);
  CHECK(!objc_getClass("Ping") && !objc_getClass("Pong"));
  CHECK_EVENTS("Ping Pong Pong Ping");
}

TEST(a_class_made_at_run_time_has_no_image_unless_the_hook_names_one) {
  CHECK(!class_getImageName(mortal_class()));
  objc_setHook_getImageName(name_mortal_image, &next_image_hook);
  CHECK_TEXT(class_getImageName(mortal_class()), "heaven");
  CHECK(strstr(class_getImageName(nsobject()), "libminiobjc"));
}

TEST(ivars_are_added_once_and_only_before_registration) {
  Class cls = begin_class(nsobject(), "Record");
  CHECK(class_addIvar(cls, "flag", 1, 0, "c") && class_addIvar(cls, "weight", 8, 3, "d"));
  CHECK(!class_addIvar(cls, "flag", 1, 0, "c") && !class_addIvar(meta_of(cls), "x", 1, 0, "c"));
  CHECK(!class_addIvar(cls, "huge", UINT32_MAX - 20, 0, "c"));
  CHECK(!class_addIvar(cls, "huge", SIZE_MAX, 0, "c") && !class_addIvar(cls, "far", 1, 200, "c"));
  objc_registerClassPair(cls);
  CHECK(!class_addIvar(cls, "late", 1, 0, "c") && class_getInstanceSize(cls) == 24);
  unsigned count = 0;
  Ivar *ivars = class_copyIvarList(cls, &count);
  CHECK(count == 2 && !ivars[2] && ivar_getOffset(ivars[0]) == 8 && ivar_getOffset(ivars[1]) == 16);
  CHECK_TEXT(ivar_getName(ivars[1]), "weight");
  CHECK_TEXT(ivar_getTypeEncoding(ivars[1]), "d");
  Class heir = make_class(cls, "Heir");
  CHECK(class_getInstanceVariable(heir, "weight") == ivars[1] && !class_copyIvarList(heir, NULL));
  CHECK(!class_getClassVariable(heir, "weight") && class_getClassVariable(heir, "isa"));
  free((void *)ivars);
}

TEST(an_ivar_layout_decides_how_objects_are_stored_and_copied) {
  Class cls = begin_class(nsobject(), "Holder");
  const char *const names[] = {"unknown", "strong", "weak"};
  for (int index = 0; index < 3; ++index)
    CHECK(class_addIvar(cls, names[index], 8, 3, "@"));
  CHECK(!class_getIvarLayout(cls));
  class_setIvarLayout(cls, (const uint8_t *)"\x11");
  class_setWeakIvarLayout(cls, (const uint8_t *)"\x21");
  objc_registerClassPair(cls);
  CHECK_WARNS("registered", class_setIvarLayout(cls, NULL));
  CHECK_TEXT((const char *)class_getIvarLayout(cls), "\x11");
  CHECK_TEXT((const char *)class_getWeakIvarLayout(cls), "\x21");

  void *pool = objc_autoreleasePoolPush(), *got = NULL;
  id holder = objc_alloc(cls), value = new_mortal();
  for (int index = 0; index < 3; ++index) {
    Ivar ivar = object_setInstanceVariable(holder, names[index], value);
    CHECK(object_getInstanceVariable(holder, names[index], &got) == ivar && got == value);
  }
  CHECK(!object_getInstanceVariable(holder, "none", &got) && !got);
  objc_autoreleasePoolPop(pool);
  CHECK_EQUAL(_objc_rootRetainCount(value), 2);
  id copy = object_copy(holder, 0);
  CHECK_EQUAL(_objc_rootRetainCount(value), 3);
  object_setIvar(copy, class_getInstanceVariable(cls, "unknown"), nil);
  object_setInstanceVariableWithStrongDefault(copy, "unknown", value);
  CHECK_EQUAL(_objc_rootRetainCount(value), 4);
  object_setIvarWithStrongDefault(copy, class_getInstanceVariable(cls, "unknown"), nil);
  object_setInstanceVariable(holder, "strong", nil);
  object_setInstanceVariable(copy, "strong", nil);
  objc_release(value);
  CHECK_EVENTS("dealloc");
  CHECK(!((id *)holder)[3] && !((id *)copy)[3]);
  objc_release(holder);
  objc_release(copy);
}

TEST(a_method_is_added_once_and_described_by_copies_of_its_arguments) {
  Class cls = make_class(nsobject(), "Owner"), heir = make_class(cls, "Heir");
  SEL number = NAMED("number");
  char types[] = "q@:";
  CHECK(!class_respondsToSelector(SEND(Class, heir, "class"), number));
  CHECK(class_addMethod(cls, number, MINIOBJC_IMP(one), types));
  CHECK(!class_addMethod(cls, number, MINIOBJC_IMP(two), types));
  types[0] = 'v';
  unsigned count = 0;
  Method *methods = class_copyMethodList(cls, &count), method = methods[0];
  CHECK(count == 1 && !methods[1] && !class_copyMethodList(heir, &count) && count == 0);
  CHECK(class_getInstanceMethod(heir, number) == method && !class_getClassMethod(heir, number));
  CHECK(method_getName(method) == number && method_getDescription(method)->name == number);
  CHECK_TEXT(method_getTypeEncoding(method), "q@:");
  CHECK(method_getImplementation(method) == MINIOBJC_IMP(one));
  CHECK(class_respondsToSelector(heir, number) && class_respondsToMethod(heir, number));
  CHECK(class_lookupMethod(heir, number) == MINIOBJC_IMP(one));
  free((void *)methods);
}

TEST(a_null_implementation_hides_an_inherited_method) {
  Class parent = make_class(nsobject(), "Parent"), child = make_class(parent, "Child");
  ADD_METHOD(parent, "number", one);
  CHECK(class_getMethodImplementation(child, NAMED("number")) == MINIOBJC_IMP(one));
  CHECK(class_addMethod(child, NAMED("number"), NULL, "q@:"));
  CHECK(class_getMethodImplementation(child, NAMED("number")) == MINIOBJC_IMP(_objc_msgForward));
  CHECK(!class_respondsToSelector(child, NAMED("number")));
  CHECK(class_respondsToSelector(parent, NAMED("number")));
  CHECK(!class_addMethod(meta_of(child), NAMED("initialize"), NULL, "v@:"));
}

TEST(a_change_of_method_reaches_the_subclasses_that_inherit_it_and_no_other) {
  Class top = make_class(nsobject(), "Top"), middle = make_class(top, "Middle");
  Class bottom = make_class(middle, "Bottom");
  SEL number = NAMED("number");
  ADD_CLASS_METHOD(top, "number", one);
  ADD_CLASS_METHOD(top, "other", one);
  Method method = class_getClassMethod(bottom, number);
  CHECK_EQUAL(SEND(long, bottom, "number"), 1);
  CHECK(method_setImplementation(method, MINIOBJC_IMP(two)) == MINIOBJC_IMP(one));
  CHECK(SEND(long, bottom, "number") == 2 && SEND(long, bottom, "other") == 1);
  method_exchangeImplementations(method, class_getClassMethod(top, NAMED("other")));
  CHECK(SEND(long, bottom, "number") == 1 && SEND(long, bottom, "other") == 2);
  CHECK(!class_replaceMethod(meta_of(middle), number, MINIOBJC_IMP(two), NULL));
  CHECK(SEND(long, bottom, "number") == 2 && SEND(long, top, "number") == 1);
  CHECK(class_replaceMethod(meta_of(top), number, MINIOBJC_IMP(one), NULL) == MINIOBJC_IMP(one));
  _objc_flush_caches(top);
  _objc_flush_caches(Nil);
  CHECK(SEND(long, bottom, "number") == 2 && SEND(long, top, "number") == 1);
}

static int swizzles;

static void swizzle_or_send(int thread) {
  Class cls = mortal_class();
  while (thread == 0 && COUNT_ONE(swizzles) < 20000)
    class_replaceMethod(meta_of(cls), NAMED("number"), MINIOBJC_IMP(swizzles % 2 ? one : two), "");
  while (CURRENT(swizzles) < 20000) {
    const long number = SEND(long, cls, "number");
    CHECK(number == 1 || number == 2);
  }
}

TEST(a_send_that_races_a_change_of_method_gets_the_old_or_the_new) {
  ADD_CLASS_METHOD(mortal_class(), "number", one);
  run_threads(2, swizzle_or_send);
  CHECK_EQUAL(SEND(long, mortal_class(), "number"), 1);
}

// Mocking libraries stub class methods in this way.
TEST(a_class_has_the_methods_of_a_metaclass_that_it_is_given) {
  Class real = objc_allocateClassPair(nsobject(), "Real", 0);
  objc_registerClassPair(real);
  Class mock = objc_allocateClassPair(real, "Mock", 0);
  Class meta = object_getClass((id)mock);
  class_addMethod(meta, NAMED("number"), MINIOBJC_IMP(one), "q@:");
  objc_registerClassPair(mock);

  objc_release(objc_alloc(real));
  Class own = object_setClass((id)real, meta);
  class_addMethod(meta, NAMED("alloc"), MINIOBJC_IMP(two), "@@:");
  CHECK(objc_alloc(real) == (id)2);
  CHECK(method_getImplementation(class_getClassMethod(real, NAMED("number"))) == MINIOBJC_IMP(one));
  object_setClass((id)real, own);
  CHECK(!class_getClassMethod(real, NAMED("number")));
}
