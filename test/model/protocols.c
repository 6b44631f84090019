// Protocols and properties that are made at run time.
#include "objects.h"

#include <stdlib.h>

static const objc_property_attribute_t text[] = {{"T", "@\"Text\""}, {"C", ""}, {"V", "_name"}};

static Protocol *make_protocol(const char *name, Protocol *included) {
  Protocol *protocol = objc_allocateProtocol(name);
  protocol_addProtocol(protocol, included);
  objc_registerProtocol(protocol);
  return protocol;
}

TEST(the_nsobject_protocol_has_its_members_with_no_compiled_image) {
  Protocol *protocol = objc_getProtocol("NSObject");
  unsigned count = 0;
  struct objc_method_description *methods =
      protocol_copyMethodDescriptionList(protocol, YES, YES, &count);
  CHECK_EQUAL(count, 19);
  while (count--)
    CHECK_TEXT(methods[count].types,
               method_getTypeEncoding(class_getInstanceMethod(nsobject(), methods[count].name)));
  free(methods);
  CHECK_TEXT(property_getAttributes(protocol_getProperty(protocol, "hash", YES, YES)), "TQ,R");
}

TEST(nil_and_null_give_nothing) {
  Protocol *real = objc_getProtocol("NSObject");
  CHECK(!objc_getProtocol(NULL) && !objc_allocateProtocol(NULL) && !protocol_getName(NULL));
  CHECK(!protocol_isEqual(real, NULL) && !protocol_conformsToProtocol(NULL, real));
  CHECK(!class_conformsToProtocol(Nil, real) && !class_conformsToProtocol(nsobject(), NULL));
  CHECK(!class_addProtocol(Nil, real) && !class_addProtocol(nsobject(), NULL));
  CHECK(!protocol_getMethodDescription(NULL, NAMED("init"), YES, YES).name);
  CHECK(!protocol_getProperty(real, NULL, YES, YES) && !class_getProperty(Nil, "hash"));
  CHECK(!property_getName(NULL) && !property_getAttributes(NULL));
  CHECK(!property_copyAttributeValue(NULL, "T") && !class_addProperty(Nil, "name", text, 3));
  unsigned counts[] = {1, 1, 1, 1, 1, 1};
  CHECK(!class_copyProtocolList(Nil, counts) && !protocol_copyProtocolList(NULL, counts + 1));
  CHECK(!protocol_copyMethodDescriptionList(NULL, YES, YES, counts + 2));
  CHECK(!protocol_copyPropertyList(NULL, counts + 3) && !class_copyPropertyList(Nil, counts + 4));
  CHECK(!property_copyAttributeList(NULL, counts + 5));
  for (int index = 0; index < 6; ++index)
    CHECK_EQUAL(counts[index], 0);
}

TEST(a_protocol_is_visible_and_closed_once_it_is_registered) {
  unsigned before = 0, after = 0;
  free((void *)objc_copyProtocolList(&before));
  Protocol *protocol = objc_allocateProtocol("Walking");
  CHECK(!objc_getProtocol("Walking"));
  CHECK_WARNS("Walking is not registered",
              protocol_addProtocol(objc_allocateProtocol("Running"), protocol));
  objc_registerProtocol(protocol);
  free((void *)objc_copyProtocolList(&after));
  CHECK(objc_getProtocol("Walking") == protocol && after == before + 1);
  CHECK(!objc_allocateProtocol("Walking") && protocol_isEqual(protocol, protocol));
  CHECK_TEXT(protocol_getName(protocol), "Walking");
  CHECK_TEXT(object_getClassName(objc_retain((id)protocol)), "Protocol");
  CHECK_WARNS("Walking is already registered",
              protocol_addMethodDescription(protocol, NAMED("walk"), "v@:", YES, YES);
              CHECK(!protocol_copyMethodDescriptionList(protocol, YES, YES, NULL)));
}

TEST(members_are_kept_apart_by_kind_and_found_through_included_protocols) {
  const char *const names[] = {"optionalClass", "optionalInstance", "class", "instance"};
  Protocol *inner = objc_allocateProtocol("Inner");
  for (int kind = 0; kind < 4; ++kind) {
    protocol_addMethodDescription(inner, NAMED(names[kind]), "i@:", kind / 2, kind % 2);
    protocol_addProperty(inner, names[kind], text, 3, kind / 2, kind % 2);
  }
  objc_registerProtocol(inner);
  Protocol *outer = make_protocol("Outer", make_protocol("Middle", inner));
  for (int kind = 0; kind < 4; ++kind) {
    const BOOL required = kind / 2, instance = kind % 2;
    for (int asked = 0; asked < 4; ++asked) {
      CHECK(protocol_getMethodDescription(outer, NAMED(names[asked]), required, instance).name ==
            (asked == kind ? NAMED(names[kind]) : NULL));
      CHECK_EQUAL(protocol_getProperty(outer, names[asked], required, instance) != NULL,
                  asked == kind);
    }
    unsigned count = 0;
    struct objc_method_description *methods =
        protocol_copyMethodDescriptionList(inner, required, instance, &count);
    CHECK(count == 1 && methods[0].name == NAMED(names[kind]) && !methods[1].name);
    CHECK_TEXT(methods[0].types, "i@:");
    objc_property_t *properties =
        kind == 3 ? protocol_copyPropertyList(inner, &count)
                  : protocol_copyPropertyList2(inner, &count, required, instance);
    CHECK(count == 1 && !protocol_copyMethodDescriptionList(outer, required, instance, NULL));
    CHECK_TEXT(property_getName(properties[0]), names[kind]);
    free(methods);
    free((void *)properties);
  }
}

TEST(conformance_follows_inclusion_but_not_inheritance) {
  Protocol *inner = make_protocol("Inner", NULL), *outer = make_protocol("Outer", inner);
  CHECK(protocol_conformsToProtocol(outer, inner) && protocol_conformsToProtocol(inner, inner));
  CHECK(!protocol_conformsToProtocol(inner, outer) && !protocol_isEqual(inner, outer));
  Class cls = make_class(nsobject(), "Adopter"), heir = make_class(cls, "Heir");
  CHECK(class_addProtocol(cls, outer) && !class_addProtocol(cls, inner));
  CHECK(class_conformsToProtocol(cls, inner) && !class_conformsToProtocol(heir, inner));
  CHECK(SEND_WITH(BOOL, heir, "conformsToProtocol:", inner));
  unsigned count = 0;
  Protocol **adopted = class_copyProtocolList(cls, &count);
  CHECK(count == 1 && adopted[0] == outer && !adopted[1]);
  Protocol **included = protocol_copyProtocolList(outer, &count);
  CHECK(count == 1 && included[0] == inner && !included[1]);
  free((void *)adopted);
  free((void *)included);
}

TEST(a_property_is_added_once_inherited_and_replaced) {
  Class cls = make_class(nsobject(), "Named"), heir = make_class(cls, "Heir");
  CHECK(class_addProperty(cls, "name", text, 3) && !class_addProperty(heir, "name", text, 1));
  objc_property_t property = class_getProperty(heir, "name");
  CHECK_TEXT(property_getAttributes(property), "T@\"Text\",C,V_name");
  CHECK(!class_getProperty(meta_of(cls), "name") && !class_copyPropertyList(heir, NULL));
  class_replaceProperty(heir, "name", text, 1);
  class_replaceProperty(cls, "name", text + 1, 2);
  CHECK_TEXT(property_getAttributes(property), "C,V_name");
  CHECK_TEXT(property_getAttributes(class_getProperty(heir, "name")), "T@\"Text\"");
}

TEST(attributes_come_back_as_they_were_given) {
  CHECK(class_addProperty(mortal_class(), "name", text, 3));
  objc_property_t property = class_getProperty(mortal_class(), "name");
  unsigned count = 0;
  objc_property_attribute_t *attributes = property_copyAttributeList(property, &count);
  CHECK(count == 3 && !attributes[3].name && !property_copyAttributeValue(property, "N"));
  for (int index = 0; index < 3; ++index) {
    CHECK_TEXT(attributes[index].name, text[index].name);
    CHECK_TEXT(attributes[index].value, text[index].value);
    char *value = property_copyAttributeValue(property, text[index].name);
    CHECK_TEXT(value, text[index].value);
    free(value);
  }
  free(attributes);
}
