#include "model/encoding.h"

#include "base/memory.h"

#include <array>
#include <bit>
#include <cstring>

namespace miniobjc {
namespace {

using Kind = Type::Kind;

// The types of one letter. Each is aligned to its size.
struct Scalar {
  Kind kind = Kind::Unknown;
  uint8_t size = 0;
};

constexpr std::array<Scalar, 256> scalars = [] {
  std::array<Scalar, 256> table{};
  const auto add = [&](Kind kind, std::string_view codes, std::initializer_list<uint8_t> sizes) {
    for (size_t index = 0; index < codes.size(); ++index)
      table[codes[index]] = {kind, sizes.begin()[index]};
  };
  add(Kind::Signed, "csilqt", {1, 2, 4, sizeof(long), 8, 16});
  add(Kind::Unsigned, "BCSILQT", {1, 1, 2, 4, sizeof(long), 8, 16});
  add(Kind::Float, "fdD", {4, 8, sizeof(long double)});
  add(Kind::Pointer, "*#:%@", {8, 8, 8, 8, 8});
  return table;
}();

Scalar scalarFor(char code) { return scalars[static_cast<unsigned char>(code)]; }
bool isInteger(Scalar type) { return type.kind == Kind::Signed || type.kind == Kind::Unsigned; }
bool isDigit(char character) { return character >= '0' && character <= '9'; }

// Stops growing far above every limit, and far below overflow.
uint64_t readNumber(const char *&at) {
  uint64_t number = 0;
  for (; isDigit(*at); ++at)
    number = std::min<uint64_t>(number * 10 + (*at - '0'), uint64_t{1} << 40);
  return number;
}

void setLayout(Type &type, Kind kind, __uint128_t size, uint32_t alignment) {
  type.kind = kind;
  if (size > maxTypeSize)
    type.flaw = std::max(type.flaw, Flaw::TooLarge);
  if (type.hasLayout()) {
    type.size = static_cast<uint32_t>(size);
    type.alignment = alignment;
  }
}

void reject(Type &type) { type.flaw = std::max(type.flaw, Flaw::Malformed); }

bool expect(Type &type, char character) {
  if (type.isWellFormed() && *type.end == character)
    ++type.end;
  else
    reject(type);
  return type.isWellFormed();
}

// Each of these takes a type whose `end` is just after its code, and reads the rest. `named` says
// that the type is a member of a record whose members have names.
void parse(Type &type, const char *text, unsigned depth, bool named);

Type parseInner(Type &type, unsigned depth, bool named = false) {
  Type inner;
  parse(inner, type.end, depth + 1, named);
  type.inner = inner.start;
  type.end = inner.end;
  type.flaw = std::max(type.flaw, inner.flaw);
  return inner;
}

void finishPointer(Type &type) {
  if (type.isWellFormed())
    type.flaw = Flaw::None; // whatever it points to
  setLayout(type, Kind::Pointer, sizeof(void *), alignof(void *));
}

// @"Class<Protocol>", @? or @?<signature>
void parseObject(Type &type, unsigned depth, bool named) {
  if (*type.end == '"') {
    const char *after = skipName(type.end);
    if (after == type.end)
      return reject(type);
    // The quotes hold the next member's name if that member's type comes after them.
    if (!named || *after == '"' || *after == '}' || *after == ')')
      type.end = after;
  } else if (type.end[1] != '<') {
    ++type.end;
  } else {
    const char *signature = type.end += 2;
    while (*type.end != '>' && type.isWellFormed()) {
      if (parseInner(type, depth).text().empty())
        reject(type);
      type.end = skipOffset(type.end);
    }
    type.inner = signature;
    expect(type, '>');
  }
  finishPointer(type);
}

// b<position><type><width> in the GNU form, b<width> in NeXT's
void parseBitField(Type &type) {
  if (!isDigit(*type.end))
    return reject(type);
  uint64_t width = readNumber(type.end);
  uint32_t size = width <= 32 ? 4 : width <= 64 ? 8 : 16;
  if (const Scalar declared = scalarFor(*type.end); isInteger(declared) && isDigit(type.end[1])) {
    type.inner = type.end++;
    size = declared.size;
    width = readNumber(type.end);
  }
  if (width > size * 8)
    return reject(type);
  type.count = static_cast<uint32_t>(width);
  setLayout(type, Kind::BitField, size, size);
}

// [<count><type>]
void parseArray(Type &type, unsigned depth) {
  if (!isDigit(*type.end))
    return reject(type);
  const uint64_t count = readNumber(type.end);
  const Type element = parseInner(type, depth);
  if (element.kind == Kind::BitField || element.kind == Kind::Void)
    reject(type);
  expect(type, ']');
  type.count = static_cast<uint32_t>(std::min<uint64_t>(count, maxTypeSize));
  setLayout(type, Kind::Array, __uint128_t{count} * element.size, element.alignment);
}

// ![<size>,<alignment><type>]
void parseVector(Type &type, unsigned depth) {
  if (!expect(type, '['))
    return;
  const uint64_t size = readNumber(type.end);
  if (!expect(type, ','))
    return;
  const uint64_t alignment = readNumber(type.end);
  const Type element = parseInner(type, depth);
  if (!scalarFor(*element.code).size || !std::has_single_bit(alignment) || alignment > maxTypeSize)
    reject(type);
  if (!expect(type, ']'))
    return;
  type.count = static_cast<uint32_t>(std::min(size, maxTypeSize) / scalarFor(*element.code).size);
  setLayout(type, Kind::Vector, size, static_cast<uint32_t>(alignment));
}

// j<type>
void parseComplex(Type &type, unsigned depth) {
  const Type part = parseInner(type, depth);
  if (part.kind >= Kind::Pointer || part.kind == Kind::Void || part.text().empty())
    reject(type);
  type.count = 2;
  setLayout(type, Kind::Complex, 2 * __uint128_t{part.size}, part.alignment);
}

// {<tag>=<members>} or {<tag>}, and the same in parentheses
void parseRecord(Type &type, Kind kind, char closer, unsigned depth) {
  // The tag of a C++ template can have brackets of its own.
  for (size_t open = 0; *type.end; ++type.end) {
    const char character = *type.end;
    if (character == '(' || character == '{')
      ++open;
    else if (character == ')' || character == '}' ? open-- == 0 : character == '=' && !open)
      break;
  }
  MemberCursor members{nullptr, closer};
  if (*type.end == '=') {
    members.at = type.inner = type.end + 1;
    for (Member member; members.next(member, depth + 1);) {
    }
    type.end = members.at;
  }
  type.flaw = type.inner ? members.flaw : Flaw::Undescribed;
  expect(type, closer);
  setLayout(type, kind, members.size(), members.alignment);
}

[[gnu::noinline]] void parseCompound(Type &type, unsigned depth, bool named) {
  if (depth > maxTypeNesting) {
    type.flaw = Flaw::TooDeep;
    return;
  }
  switch (*type.end++) {
  case '@':
    return parseObject(type, depth, named);
  case '^':
    parseInner(type, depth, named);
    return finishPointer(type);
  case 'b':
    return parseBitField(type);
  case '[':
    return parseArray(type, depth);
  case '!':
    return parseVector(type, depth);
  case 'j':
    return parseComplex(type, depth);
  case '{':
    return parseRecord(type, Kind::Struct, '}', depth);
  case '(':
    return parseRecord(type, Kind::Union, ')', depth);
  case 'v':
    type.kind = Kind::Void;
    return;
  case '?':
  case ' ':
    type.flaw = Flaw::Undescribed;
    return;
  default:
    // clang writes nothing for a vector, so what comes after one stands where its code should.
    const char next = *--type.end;
    const bool omitted = isDigit(next) || (depth > 1 && strchr("\"})]>", next));
    type.flaw = omitted ? Flaw::Undescribed : Flaw::Malformed;
  }
}

inline void parse(Type &type, const char *text, unsigned depth, bool named) {
  type = {.start = text, .code = skipQualifiers(text)};
  type.end = type.code;
  const bool extended = type.isObject() && (type.code[1] == '"' || type.code[1] == '?');
  if (const Scalar scalar = scalarFor(*type.code); scalar.size && !extended) {
    ++type.end;
    type.kind = scalar.kind;
    type.size = type.alignment = scalar.size;
    return;
  }
  parseCompound(type, depth, named);
  // A small _Atomic type is padded and aligned so that one instruction can move it.
  if (type.code != text && type.size && type.size <= 16 && type.isAtomic()) {
    type.size = std::bit_ceil(type.size);
    type.alignment = std::max(type.alignment, type.size);
  }
}

// Where a bit-field goes in a struct of which `bits` are taken.
uint64_t placeBitField(const Type &field, uint64_t bits) {
  if (const char *position = field.code + 1; field.inner)
    return readNumber(position);
  const uint64_t unit = field.size * 8;
  return field.count && bits % unit + field.count <= unit ? bits : roundUp(bits, unit);
}

// Whether a bit-field of no width raises the alignment of its record.
#ifdef __aarch64__
constexpr bool emptyBitFieldsAlign = true;
#elif defined(__x86_64__)
constexpr bool emptyBitFieldsAlign = false;
#else
#error "this architecture needs code here"
#endif

} // namespace

const char *describe(Flaw flaw) {
  static_assert(maxTypeNesting == 128 && maxTypeSize == (size_t{2} << 30) - 1);
  constexpr std::array texts{"is valid", "has a type whose layout it does not describe",
                             "has a type of 2 GiB or more", "is malformed",
                             "is nested more than 128 levels deep"};
  return texts[static_cast<size_t>(flaw)];
}

Type parseType(const char *text) {
  Type type;
  parse(type, text, 1, false);
  return type;
}

const char *skipQualifiers(const char *text) {
  for (;; ++text)
    switch (*text) {
    case 'r': // const
    case 'n': // in
    case 'N': // inout
    case 'o': // out
    case 'O': // bycopy
    case 'R': // byref
    case 'V': // oneway
    case 'A': // _Atomic
    case '|': // hidden from GCC's garbage collector
      continue;
    default:
      return text;
    }
}

const char *skipOffset(const char *text) {
  text += *text == '+'; // old compilers' mark for a register
  text += *text == '-';
  while (isDigit(*text))
    ++text;
  return text;
}

const char *skipName(const char *text) {
  const char *close = *text == '"' ? strchr(text + 1, '"') : nullptr;
  return close ? close + 1 : text;
}

bool MemberCursor::next(Member &member, unsigned depth) {
  if (!at || *at == closer || flaw >= Flaw::Malformed)
    return false;
  Type &type = member.type;
  const char *text = skipName(at);
  const bool named = text != at;
  member.name = named ? std::string_view(at + 1, text - 1) : std::string_view();
  parse(type, text, std::max(depth, 2U), named);
  if (type.end == at || type.kind == Kind::Void)
    reject(type);
  at = type.end;

  const bool isBitField = type.kind == Kind::BitField;
  member.bitOffset = closer == ')' ? 0
                     : isBitField  ? placeBitField(type, bits)
                                   : roundUp(bits, uint64_t{type.alignment} * 8);
  bits = std::max(bits, member.bitOffset + (isBitField ? type.count : uint64_t{type.size} * 8));
  if (!isBitField || type.count || emptyBitFieldsAlign)
    alignment = std::max(alignment, type.alignment);
  flaw = std::max(flaw, type.flaw);
  if (bits > maxTypeSize * 8) {
    bits = maxTypeSize * 8;
    flaw = std::max(flaw, Flaw::TooLarge);
  }
  return type.isWellFormed();
}

bool SignatureCursor::next(Type &type) {
  if (!*at_ || flaw_ >= Flaw::Malformed)
    return false;
  parse(type, at_, 1, false);
  flaw_ = std::max(flaw_, type.flaw);
  if (!type.isWellFormed())
    return false;
  at_ = type.end;
  readOffset();
  if (frameSize_ < 0)
    frameSize_ = std::max<int64_t>(offset_, 0);
  else
    leastOffset_ = offset_ + (type.kind == Kind::Array ? 8 : std::max<int64_t>(type.size, 1));
  return true;
}

// An argument that clang left out makes two offsets run together: "v32@0:816". That shows as an
// offset outside the frame, and the first of the two is the shortest that clears the last argument.
void SignatureCursor::readOffset() {
  at_ += *at_ == '+';
  const bool negative = *at_ == '-';
  at_ += negative;
  const char *digit = at_;
  // Looking at a few digits only keeps a long run of them from being read again at each split.
  int64_t first = 0;
  const char *second = nullptr;
  for (offset_ = 0; isDigit(*at_) && at_ - digit < 12; ++at_) {
    if (!second && at_ != digit && offset_ >= leastOffset_ && offset_ < frameSize_ && *at_ != '0') {
      first = offset_;
      second = at_;
    }
    offset_ = offset_ * 10 + (*at_ - '0');
  }
  if (second && offset_ > frameSize_ && !negative) {
    offset_ = first;
    at_ = second;
    return;
  }
  readNumber(at_);
  offset_ = negative ? -offset_ : offset_;
}

} // namespace miniobjc
