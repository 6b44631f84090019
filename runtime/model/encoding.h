// The runtime's one parser of type encodings. It allocates nothing, accepts any text that ends in a
// zero byte, and reads each character once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace miniobjc {

constexpr unsigned maxTypeNesting = 128;
constexpr size_t maxTypeSize = INT32_MAX;

// What is wrong with an encoding, in rising order of harm. Before Malformed, the type's text can be
// skipped and only its layout is unknown.
enum class Flaw : uint8_t { None, Undescribed, TooLarge, Malformed, TooDeep };

// The rest of a sentence that starts with the encoding, such as "is malformed".
const char *describe(Flaw flaw);

struct Type {
  enum class Kind : uint8_t {
    Unknown, // '?', and what clang writes as a space or not at all, such as a vector
    Void,
    Signed,
    Unsigned,
    Float,
    Pointer, // objects, blocks, classes, selectors and strings too
    BitField,
    Complex,
    Vector,
    Array,
    Struct,
    Union,
  };

  const char *start = nullptr; // at the qualifiers
  const char *code = nullptr;  // after them
  const char *end = nullptr;   // where parsing stopped, if the type is not well formed
  // The encoding of the element, the pointee, the first member, a block's signature, or the
  // declared type of a GNU bit-field. Null if there is none.
  const char *inner = nullptr;
  uint32_t size = 0; // of a bit-field, that of its declared type
  uint32_t alignment = 1;
  uint32_t count = 0; // of elements, or of a bit-field's bits
  Kind kind = Kind::Unknown;
  Flaw flaw = Flaw::None;

  bool isWellFormed() const { return flaw < Flaw::Malformed; }
  bool hasLayout() const { return flaw == Flaw::None; }
  bool isRecord() const { return kind == Kind::Struct || kind == Kind::Union; }
  bool isAtomic() const { return std::find(start, code, 'A') != code; }
  bool isObject() const { return *code == '@'; }
  std::string_view text() const { return {start, end}; }
};

// The type at the start of `text`, which is not null. What follows the type is not read.
Type parseType(const char *text);

const char *skipQualifiers(const char *text);
// Skips a frame offset, if there is one.
const char *skipOffset(const char *text);
// Skips a member's name in quotes, if there is one.
const char *skipName(const char *text);

struct Member {
  std::string_view name; // empty if the encoding has none
  Type type;
  uint64_t bitOffset = 0;

  size_t offset() const { return bitOffset / 8; }
};

// Lays out the members of a struct or union in turn.
//
// The NeXT form of a bit-field gives only its width, so it is taken for an `unsigned`, or for the
// narrowest larger type that holds it.
struct MemberCursor {
  const char *at;    // the next member; null for a record that lists none
  char closer;       // '}' or ')'
  uint64_t bits = 0; // taken so far
  uint32_t alignment = 1;
  Flaw flaw = Flaw::None; // the worst so far

  static MemberCursor of(const Type &record) {
    return {record.inner, record.kind == Type::Kind::Union ? ')' : '}'};
  }
  // False after the last member, and at one that is not well formed.
  bool next(Member &member, unsigned depth = 1);
  uint64_t size() const { return ((bits + 7) / 8 + alignment - 1) & ~uint64_t{alignment - 1}; }
};

// Reads the encoding of a method or a block: the result, then each argument.
class SignatureCursor {
public:
  explicit SignatureCursor(const char *text) : at_(text) {}

  // False after the last type, and at one that is not well formed.
  bool next(Type &type);
  // The number after the last type read: the frame's size for the result, else an offset in it.
  int64_t offset() const { return offset_; }
  // The worst so far.
  Flaw flaw() const { return flaw_; }

private:
  void readOffset();

  const char *at_;
  int64_t offset_ = 0, frameSize_ = -1, leastOffset_ = 0;
  Flaw flaw_ = Flaw::None;
};

} // namespace miniobjc
