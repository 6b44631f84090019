// Loads a module that was compiled for GCC's runtime. A library has one for each source file, and
// they arrive in link order, so a class often comes before its superclass.
#include "abi/gcc/class_references.h"
#include "abi/gcc/classes.h"
#include "abi/gcc/members.h"
#include "abi/gnu/typed_selectors.h"
#include "abi/loading.h"
#include "language/built_in.h"
#include "model/class_table.h"
#include "model/images.h"

namespace miniobjc::gcc {
namespace {

constexpr unsigned long currentVersion = 8;

void checkVersion(const ModuleData &module) {
  if (module.version == currentVersion && module.size == sizeof(ModuleData))
    return;
  if (module.version == 9 || module.version == 10)
    fatal("%s was compiled for the gnustep-1.x or ObjFW ABI, which is unsupported: "
          "recompile it with -fobjc-runtime=gnustep-2.2",
          module.sourceName);
  fatal("a module has version %lu of GCC's ABI, which is unknown", module.version);
}

// The modules of one image come in a row, and the image is never unloaded.
bool startsAnImage(const ModuleData &module) {
  static constinit std::atomic<const link_map *> current = nullptr;
  const link_map *image = imageOf(&module);
  return !image || current.exchange(image, std::memory_order_relaxed) != image;
}

void prepareForImage(const ModuleData &module) {
  if (!rootClass.has(ClassFlag::Adopted))
    fatal("GCC's libobjc.so.4 is loaded as well, and started first: link with the flags of "
          "miniobjc-gcc, or put miniobjc's drop-in folder on LD_LIBRARY_PATH");
  ImageLoad image(&module);
  trustLiteralsNear(&module);
  image.begin();
  provideStringClass();
  image.link();
  image.finishPart();
}

class ModuleLoad {
public:
  explicit ModuleLoad(SymbolsData &symbols)
      : symbols_(symbols),
        fromClang_(std::ranges::any_of(symbols.categories(), &CategoryData::onlyHoldsProtocols)) {}

  void run() {
    loadSelectors();
    load_.begin();
    for (ClassData *cls : symbols_.classes())
      loadClass(*cls);
    for (const CategoryData *category : symbols_.categories())
      loadCategory(*category);
    for (InstanceListData *list : symbols_.instanceLists())
      loadInstances(*list);
    load_.link();
    load_.finishPart();
  }

private:
  void loadSelectors() const {
    for (objc_selector *selector = symbols_.selectors; selector && selector->key; ++selector) {
      gnu::loadSelector(*selector);
      if (!selector->types)
        selector->key->offerPlain(selector);
    }
  }

  void loadProtocols(ProtocolListData *list) const {
    for (ProtocolData *protocol : itemsOf(list))
      adoptProtocol(*protocol, fromClang_);
  }

  void loadClass(ClassData &data) {
    // The dynamic linker has bound this module's class to an earlier one of the same name.
    if (data.asClass()->has(ClassFlag::Adopted))
      return;
    // GCC's runtime ignores a second class of one name, and so bundles often bring one.
    if (Class holder = findClassLocked(data.name); holder && isCompiledClass(holder))
      return;
    noteDefinition(data.name);
    if (data.superclassName)
      noteLinkedReference(data.superclassName);
    loadProtocols(data.protocols);
    load_.addClass({
        .cls = data.asClass(),
        .meta = data.isa->asClass(),
        .name = data.name,
        .superclass = nullptr,
        .superclassName = data.superclassName,
        .describe = describeClass,
        .classMetadata = nullptr,
        .metaMetadata = nullptr,
        .load = registerMethods(data.methods, data.isa->methods),
    });
  }

  // clang emits no link-time reference to the class of a category or of a literal.
  void noteUse(const char *className) const {
    if (!fromClang_)
      noteLinkedReference(className);
  }

  void loadCategory(const CategoryData &data) {
    loadProtocols(data.protocols);
    if (data.onlyHoldsProtocols())
      return;
    noteUse(data.className);
    load_.addCategory({data.className, &data, describeCategory,
                       registerMethods(data.instanceMethods, data.classMethods)});
    if (std::string_view(data.className) == "Object")
      lendToProtocols(data);
  }

  void loadInstances(InstanceListData &list) {
    if (std::string_view(list.className) == "Protocol") {
      for (id protocol : list.instances())
        adoptProtocol(*reinterpret_cast<ProtocolData *>(protocol), fromClang_);
      return;
    }
    noteUse(list.className);
    const auto giveClass = [](void *subject, Class cls) {
      for (id instance : static_cast<InstanceListData *>(subject)->instances())
        instance->isa = cls;
    };
    load_.await({nullptr, list.className, giveClass, &list});
  }

  SymbolsData &symbols_;
  const bool fromClang_;
  ImageLoad load_;
};

} // namespace
} // namespace miniobjc::gcc

using namespace miniobjc::gcc;

void __objc_exec_class(ModuleData *module) {
  checkVersion(*module);
  if (startsAnImage(*module))
    prepareForImage(*module);
  ModuleLoad(*module->symbols).run();
}
