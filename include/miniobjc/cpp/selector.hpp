// Selectors that are registered once, and what their names say about ownership. Part of
// <miniobjc/objc.hpp>.
#ifndef MINIOBJC_CPP_SELECTOR_HPP
#define MINIOBJC_CPP_SELECTOR_HPP

#include <miniobjc/cpp/support.hpp>

#include <string_view>

namespace miniobjc {

// ARC's families of methods that return an object.
enum class Family : unsigned char {
  Other,  // the caller does not own the result
  Owning, // alloc, copy, mutableCopy, new: it does
  Init,   // it does, and the method consumes a reference to its receiver
};

// The family of the first word in `name`, after any underscores.
constexpr Family familyOf(std::string_view name) {
  while (!name.empty() && name.front() == '_')
    name.remove_prefix(1);
  const auto startsWith = [name](std::string_view word) {
    const char next = name.size() > word.size() ? name[word.size()] : '\0';
    return name.substr(0, word.size()) == word && (next < 'a' || next > 'z');
  };
  if (startsWith("alloc") || startsWith("copy") || startsWith("mutableCopy") || startsWith("new"))
    return Family::Owning;
  return startsWith("init") ? Family::Init : Family::Other;
}

// A SEL, which converts both ways. One made by _sel also knows its family at compile time.
class Selector {
public:
  Selector(SEL selector) : selector_(selector) {}
  Selector(SEL selector, Family family) : selector_(selector), family_(family), known_(true) {}

  operator SEL() const { return selector_; }
  Family family() const { return known_ ? family_ : familyOf(sel_getName(selector_)); }

private:
  SEL selector_;
  Family family_ = Family::Other;
  bool known_ = false;
};

namespace detail {

template <char... letters> struct Name {
  static constexpr char text[] = {letters..., '\0'};
  static constexpr Family family = familyOf(text);
  static SEL resolve() { return sel_registerName(text); }
};

} // namespace detail

inline namespace literals {

// Both compilers have this form of literal, which the standard only gained in another shape later.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wgnu-string-literal-operator-template"
#endif

// "area"_sel registers its name at its first use, on any thread and even before main.
template <class Char, Char... letters> inline Selector operator""_sel() {
  using Name = detail::Name<letters...>;
  return {detail::cached<Name::resolve>(), Name::family};
}

#pragma GCC diagnostic pop

} // namespace literals
} // namespace miniobjc

#endif
