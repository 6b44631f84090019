// Classes made of typed ivars and lambdas. Part of <miniobjc/objc.hpp>.
#ifndef MINIOBJC_CPP_CLASS_BUILDER_HPP
#define MINIOBJC_CPP_CLASS_BUILDER_HPP

#include <miniobjc/cpp/method.hpp>

#include <new>
#include <vector>

namespace miniobjc {

// The place of an ivar. Called with an instance of its class or of a subclass, it gives the ivar.
template <class T> class Field {
public:
  T &operator()(Receiver object) const {
    return *static_cast<T *>(static_cast<void *>(static_cast<char *>(object.address()) + offset_));
  }

private:
  friend class ClassBuilder;
  explicit Field(ptrdiff_t offset) : offset_(offset) {}

  ptrdiff_t offset_;
};

// Makes one class. Whatever it refuses, it throws std::invalid_argument for, naming the cause. A
// class that is never finished is disposed of.
class ClassBuilder {
public:
  // Refuses a name that is taken, and a superclass that is Nil or not registered.
  explicit ClassBuilder(const char *name, Class superclass = objc_getClass("NSObject"))
      : cls_(superclass ? objc_allocateClassPair(superclass, name, 0) : Nil) {
    if (!cls_)
      detail::fail(std::string("cannot make class ") + (name ? name : "(null)") +
                   (!name || objc_lookUpClass(name)
                        ? ": its name is not available"
                        : ": its superclass is not a registered class"));
  }
  ClassBuilder(const ClassBuilder &) = delete;
  ClassBuilder &operator=(const ClassBuilder &) = delete;
  ~ClassBuilder() {
    if (!finished_)
      objc_disposeClassPair(cls_);
  }

  // The class, for a method to capture and pass to sendSuper. Make no instance before finish.
  Class cls() const { return cls_; }

  // Adds an ivar that starts as T(), or as a copy of `initial`. Ivars are constructed in order
  // before -init, and destroyed in reverse after -dealloc.
  template <class T> Field<T> ivar(const char *name) {
    const Field<T> field = addIvar<T>(name);
    // Zeroed memory is all that most types need.
    if constexpr (detail::isOneOf<T, Strong, Weak>)
      addPart(field, nullptr);
    else if constexpr (!std::is_trivially_default_constructible_v<T> || std::is_member_pointer_v<T>)
      addPart(field, [](void *place) { ::new (place) Holder<T>(); });
    return field;
  }
  template <class T> Field<T> ivar(const char *name, T initial) {
    const Field<T> field = addIvar<T>(name);
    addPart(field, [initial = std::move(initial)](void *place) { ::new (place) T(initial); });
    return field;
  }

  // Add methods, as replaceMethod does.
  template <class Body> ClassBuilder &method(const char *name, Body body) {
    replaceMethod(cls_, name, std::move(body));
    return *this;
  }
  template <class Body> ClassBuilder &classMethod(const char *name, Body body) {
    replaceMethod(detail::classOf(Receiver(cls_).address()), name, std::move(body));
    return *this;
  }

  // Adopts a protocol. Refuses nil.
  ClassBuilder &protocol(Protocol *protocol) {
    if (!protocol)
      refuse("cannot adopt a protocol that is nil");
    class_addProtocol(cls_, protocol);
    return *this;
  }

  // Registers the class and returns it.
  Class finish() {
    if (std::exchange(finished_, true))
      return cls_;
    addStructors();
    class_setIvarLayout(cls_, strongLayout_.bytes());
    class_setWeakIvarLayout(cls_, weakLayout_.bytes());
    objc_registerClassPair(cls_);
    if (objc_lookUpClass(class_getName(cls_)) != cls_) {
      finished_ = false;
      refuse("lost its name to another class");
    }
    return cls_;
  }

private:
  // Lets an array be constructed and destroyed like any other type.
  template <class T> struct Holder {
    T value;
  };

  // An ivar with something to construct or destroy.
  struct Part {
    ptrdiff_t offset;
    std::function<void(void *)> construct;
    void (*destroy)(void *);
  };

  // The words that hold objects, as class_setIvarLayout takes them.
  class Layout {
  public:
    void mark(size_t word) {
      size_t skip = word - end_;
      for (; skip > 15; skip -= 15)
        bytes_.push_back('\xf0');
      bytes_.push_back(static_cast<char>(skip << 4 | 1));
      end_ = word + 1;
    }
    const uint8_t *bytes() const { return reinterpret_cast<const uint8_t *>(bytes_.c_str()); }

  private:
    std::string bytes_;
    size_t end_ = 0;
  };

  [[noreturn]] void refuse(const std::string &reason) const {
    detail::fail(std::string("class ") + class_getName(cls_) + ' ' + reason);
  }

  template <class T> Field<T> addIvar(const char *name) {
#ifdef MINIOBJC_ARC
    static_assert(!detail::ownsResult<T> || detail::isOneOf<T, Strong, Class> ||
                      std::is_trivially_destructible_v<T>,
                  "an ivar that holds an object is a Strong, a Weak or __unsafe_unretained");
#endif
    if (!class_addIvar(cls_, name, sizeof(Holder<T>), __builtin_ctz(alignof(T)),
                       encoding<T>().c_str()))
      refuse(std::string("cannot have ivar ") + (name ? name : "(null)") +
             (finished_ ? ": it is finished" : ": the name is taken, or instances are too large"));
    const ptrdiff_t offset = ivar_getOffset(class_getInstanceVariable(cls_, name));
    if constexpr (detail::isOneOf<T, Strong, Weak>)
      (std::is_same_v<T, Strong> ? strongLayout_ : weakLayout_)
          .mark((offset - class_getInstanceSize(class_getSuperclass(cls_))) / sizeof(void *));
    return Field<T>(offset);
  }

  template <class T> void addPart(Field<T> field, std::function<void(void *)> construct) {
    hasConstructors_ |= construct != nullptr;
    hasDestructors_ |= !std::is_trivially_destructible_v<T>;
    parts_.push_back({field.offset_, std::move(construct),
                      [](void *place) { static_cast<Holder<T> *>(place)->~Holder(); }});
  }

  // The first `count` parts of an object, which it destroys unless it is told to keep them.
  struct Built {
    const std::vector<Part> &parts;
    char *object;
    size_t count;

    ~Built() {
      while (count--)
        parts[count].destroy(object + parts[count].offset);
    }
  };

  // A class with no .cxx_construct stays on the runtime's fastest path of allocation.
  void addStructors() {
    const std::vector<Part> &parts = parts_;
    if (hasConstructors_)
      addStructor(".cxx_construct", "@@:", [=](OBJC_UNRETAINED id self) {
        Built built{parts, static_cast<char *>(Receiver(self).address()), 0};
        for (const Part &part : parts) {
          if (part.construct)
            part.construct(built.object + part.offset);
          ++built.count;
        }
        built.count = 0;
        return built.object;
      });
    if (hasDestructors_)
      addStructor(".cxx_destruct", "v@:", [=](OBJC_UNRETAINED id self) {
        const Built built{parts, static_cast<char *>(Receiver(self).address()), parts.size()};
      });
  }

  template <class Body> void addStructor(const char *name, const char *types, Body body) {
    const IMP imp = detail::MethodOf<Body>::imp(std::move(body), Family::Other);
    if (!class_addMethod(cls_, sel_registerName(name), imp, types))
      refuse(std::string("cannot be given its ") + name);
  }

  OBJC_UNRETAINED Class cls_;
  std::vector<Part> parts_;
  Layout strongLayout_, weakLayout_;
  bool hasConstructors_ = false, hasDestructors_ = false, finished_ = false;
};

} // namespace miniobjc

#endif
