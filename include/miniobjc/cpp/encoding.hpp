// Type encodings of C++ types. Part of <miniobjc/objc.hpp>.
#ifndef MINIOBJC_CPP_ENCODING_HPP
#define MINIOBJC_CPP_ENCODING_HPP

#include <miniobjc/cpp/wire.hpp>

#include <algorithm>
#include <string_view>

namespace miniobjc {

// What @encode(T) would give, with these differences. Strong and Weak are "@". An array inside a
// struct is listed element by element. A struct behind a pointer has only its name, as in
// "^{Point}", and so has any type that is not a plain C struct of at most 256 members at their
// natural offsets: run-time calls then refuse it instead of passing it wrongly.
template <class T> std::string encoding();

namespace detail {

// The name of T without its scope and template arguments; "?" if it has none.
template <class T> std::string nameOf() {
  std::string_view name = __PRETTY_FUNCTION__;
  name.remove_prefix(name.find("T = ") + 4);
  name = name.substr(0, name.find_first_of("<;]"));
  name.remove_prefix(name.find_last_of(':') + 1);
  const bool isIdentifier = !name.empty() && name.find_first_of("(){} ") == name.npos;
  return std::string(isIdentifier ? name : "?");
}

template <class T> std::string opaqueEncoding() {
  return std::is_union_v<T> ? '(' + nameOf<T>() + ')' : '{' + nameOf<T>() + '}';
}

// Lists the members of a struct and lays them out as the runtime would.
struct Members {
  std::string text;
  size_t end = 0, alignment = 1;

  template <class T> void add() {
    text += encoding<T>();
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a member may be a pointer.
    end = (end + alignof(T) - 1) / alignof(T) * alignof(T) + sizeof(T);
    alignment = std::max(alignment, alignof(T));
  }
  size_t size() const { return (end + alignment - 1) / alignment * alignment; }
};

// Initializes a member of any type, and so learns what the type is.
struct AnyMember {
  Members &members;

  template <class T> operator T() const {
    members.add<T>();
    return zeroed<T>();
  }
};
template <size_t> AnyMember anyMember(Members &members) { return {members}; }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
template <class T, size_t... index>
auto visitMembers(Members &members, std::index_sequence<index...>)
    -> decltype(void(T{anyMember<index>(members)...})) {
  (void)T{anyMember<index>(members)...};
}
#pragma GCC diagnostic pop

template <class T, size_t count, class = void> constexpr bool hasMembers = false;
template <class T, size_t count>
constexpr bool hasMembers<T, count,
                          decltype(visitMembers<T>(std::declval<Members &>(),
                                                   std::make_index_sequence<count>()))> = true;

template <class T, size_t least, size_t most> constexpr size_t countMembers() {
  constexpr size_t middle = (least + most + 1) / 2;
  if constexpr (least == most)
    return least;
  else if constexpr (hasMembers<T, middle>)
    return countMembers<T, middle, most>();
  else
    return countMembers<T, least, middle - 1>();
}

template <class T> std::string recordEncoding() {
  if constexpr (std::is_class_v<T> && std::is_aggregate_v<T> && std::is_trivially_copyable_v<T> &&
                std::is_default_constructible_v<T> && std::is_copy_constructible_v<T>) {
    constexpr size_t count = countMembers<T, 0, std::min<size_t>(sizeof(T), 256)>();
    Members members;
    visitMembers<T>(members, std::make_index_sequence<count>());
    if (members.size() == sizeof(T) && members.alignment == alignof(T))
      return '{' + nameOf<T>() + '=' + members.text + '}';
  }
  return opaqueEncoding<T>();
}

template <class T> std::string pointerEncoding() {
  using Target = std::remove_cv_t<T>;
  const std::string qualifier = std::is_const_v<T> ? "r" : "";
  if constexpr (isOneOf<Target, char, signed char, unsigned char>)
    return qualifier + '*';
  else if constexpr (std::is_class_v<Target> || std::is_union_v<Target>)
    return qualifier + '^' + opaqueEncoding<Target>();
  else
    return qualifier + '^' + encoding<Target>();
}

template <class T> constexpr char numberEncoding() {
  constexpr int log2Size = __builtin_ctz(sizeof(T));
  if constexpr (std::is_same_v<T, bool>)
    return 'B';
  else if constexpr (std::is_same_v<T, char>) // whatever its sign
    return 'c';
  else if constexpr (std::is_floating_point_v<T>)
    return "??fdD"[log2Size];
  else
    return (std::is_signed_v<T> ? "csiqt" : "CSIQT")[log2Size];
}

} // namespace detail

template <class T> std::string encoding() {
  using namespace detail;
  using Type = std::remove_cv_t<T>;
  if constexpr (std::is_void_v<Type>)
    return "v";
  else if constexpr (isStrong<T> || isOneOf<Type, Strong, Weak, Protocol *>)
    return "@";
  else if constexpr (std::is_reference_v<Type>)
    return pointerEncoding<std::remove_reference_t<Type>>();
  else if constexpr (std::is_array_v<Type>)
    return '[' + std::to_string(std::extent_v<Type>) + encoding<std::remove_extent_t<Type>>() + ']';
  else if constexpr (std::is_class_v<Type> || std::is_union_v<Type>)
    return recordEncoding<Type>();
  else if constexpr (std::is_enum_v<Type>)
    return encoding<std::underlying_type_t<Type>>();
  else if constexpr (std::is_arithmetic_v<Type>)
    return {numberEncoding<Type>()};
  else if constexpr (std::is_same_v<Type, SEL>)
    return ":";
  else if constexpr (isOneOf<Type, Class, OBJC_UNRETAINED Class>)
    return "#";
  else if constexpr (std::is_convertible_v<Type, id>)
    return std::is_pointer_v<Type> || std::is_null_pointer_v<Type> ? "@" : "@?";
  else if constexpr (std::is_pointer_v<Type>)
    return pointerEncoding<std::remove_pointer_t<Type>>();
  else
    return "?";
}

} // namespace miniobjc

#endif
