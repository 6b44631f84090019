#include "ffi/signature.h"

#include "base/lock.h"

#include <alloca.h>

#include <bit>
#include <cstdarg>
#include <cstdio>
#include <span>

namespace miniobjc {
namespace {

using Kind = Type::Kind;
using Part = Passing::Part;
using Place = Passing::Place;

// A call copies its values to the stack.
constexpr size_t maxArguments = 1024, maxBytes = size_t{1} << 20;
constexpr size_t implicitTypes = 3; // the result, self and _cmd

MINIOBJC_GLOBAL Immortal<Lock> signaturesLock(Rank::Leaf);
MINIOBJC_GLOBAL Immortal<NameTable<Signature>> signatures;

// Null for a type that libffi has no name for.
ffi_type *scalarFor(const Type &type) {
  static constexpr std::array signedTypes{&ffi_type_sint8, &ffi_type_sint16, &ffi_type_sint32,
                                          &ffi_type_sint64};
  static constexpr std::array unsignedTypes{&ffi_type_uint8, &ffi_type_uint16, &ffi_type_uint32,
                                            &ffi_type_uint64};
  switch (type.kind) {
  case Kind::Void:
    return &ffi_type_void;
  case Kind::Pointer:
  case Kind::Array: // as an argument, it is a pointer
    return &ffi_type_pointer;
  case Kind::Float:
    return type.size == 4   ? &ffi_type_float
           : type.size == 8 ? &ffi_type_double
                            : &ffi_type_longdouble;
  case Kind::Signed:
  case Kind::Unsigned:
    if (type.size > 8)
      return nullptr;
    return (type.kind == Kind::Signed ? signedTypes : unsignedTypes)[std::countr_zero(type.size)];
  default:
    return nullptr;
  }
}

ffi_type *scalarFor(Part part) {
  static constexpr std::array<ffi_type *, 5> types{nullptr, &ffi_type_uint64, &ffi_type_float,
                                                   &ffi_type_double, &ffi_type_longdouble};
  return types[static_cast<size_t>(part)];
}

// An encoding does not show that a struct is packed, over-aligned or has a member that the compiler
// left out. The room that the compiler gave it in the frame does.
bool contradictsFrame(const char *text) {
  SignatureCursor cursor(text);
  Type type;
  cursor.next(type);
  const int64_t frameSize = cursor.offset();
  if (!frameSize || !cursor.next(type) || !cursor.next(type) || cursor.offset() != sizeof(id))
    return false; // not a compiler's offsets
  for (bool more = true; more;) {
    const bool isRecord = type.isRecord();
    const int64_t end = cursor.offset() + type.size;
    more = cursor.next(type);
    if (isRecord && end != (more ? cursor.offset() : frameSize))
      return true;
  }
  return false;
}

} // namespace

bool fail(miniobjc_error *error, const char *format, ...) {
  miniobjc_error own;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf((error ? error : &own)->message, sizeof own.message, format, arguments);
  va_end(arguments);
  if (!error)
    warn("%s", own.message);
  return false;
}

const Signature *Signature::get(const char *encoding, miniobjc_error *error) {
  const Name name(encoding ? encoding : "");
  if (const Signature *known = signatures->find(name)) [[likely]]
    return known;

  const UncheckedWrites unchecked;
  Unique<Signature> signature(make<Signature>());
  if (const char *problem = signature->prepare(name.text())) {
    fail(error, "the type encoding \"%.120s\" %s", name.text(), problem);
    return nullptr;
  }
  const Guard guard(*signaturesLock);
  if (const Signature *known = signatures->find(name))
    return known;
  signature->name = name.persisted();
  signature->encoding = signature->name.text();
  signatures->insert(signature.get());
  return signature.release();
}

const char *Signature::prepare(const char *text) {
  SignatureCursor cursor(text);
  size_t bytes = 0;
  for (Type type; cursor.next(type);) {
    if (const char *problem = add(type, types_.empty()))
      return problem;
    if (types_.size() > implicitTypes + maxArguments)
      return "has more than 1,024 arguments";
    if ((bytes += types_.back().size) > maxBytes)
      return "has more than 1 MiB of arguments and result";
  }
  if (cursor.flaw() >= Flaw::Malformed)
    return describe(cursor.flaw());
  if (types_.size() < implicitTypes || ffiTypes_[1] != &ffi_type_pointer ||
      ffiTypes_[2] != &ffi_type_pointer)
    return "does not start with a result, a receiver and a selector, as \"v@:\" does";
  if (contradictsFrame(text))
    return "has offsets that contradict a struct's members: it may be packed or hold a vector";

  for (size_t index = 0; index < types_.size(); ++index)
    types_[index].encoding = texts_[index].c_str();
  result = types_[0];
  argument_count = types_.size() - implicitTypes;
  arguments = types_.data() + implicitTypes;

  outgoingTypes_ = ffiTypes_;
  handovers_.resize(argument_count);
  avoidFaultsOfLibffi();
  const auto describeTo = [](ffi_cif &cif, Vector<ffi_type *> &types) {
    return ffi_prep_cif(&cif, FFI_DEFAULT_ABI, static_cast<unsigned>(types.size() - 1), types[0],
                        &types[1]) == FFI_OK;
  };
  return describeTo(incoming_, ffiTypes_) && describeTo(outgoing_, outgoingTypes_)
             ? nullptr
             : "was refused by libffi";
}

const char *Signature::add(const Type &type, bool isResult) {
  const bool decays = type.kind == Kind::Array && !isResult;
  if (!type.hasLayout() && !decays)
    return describe(type.flaw);
  if (type.kind == Kind::BitField || type.kind == (isResult ? Kind::Array : Kind::Void))
    return "has a type that C does not allow in its place";

  const Passing passing = decays ? Passing() : passingOf(type);
  ffi_type *described = scalarFor(type);
  if (!described) {
    if (!passing.isPlain)
      return "has a vector, an empty struct or an atomic member, which libffi cannot pass";
    if (!isResult && type.alignment > 8 && passing.place == Place::Registers &&
        passing.parts[0] == Part::Integer)
      return "has a 128-bit integer or union argument, which libffi cannot pass";
    described = standInFor(type, passing, isResult);
  }
  if (isResult)
    resultPlace_ = passing.place;
  ffiTypes_.push_back(described);
  texts_.emplace_back(type.code, type.end);
  types_.push_back(
      {nullptr, decays ? sizeof(void *) : type.size, decays ? alignof(void *) : type.alignment});
  return nullptr;
}

ffi_type *Signature::standInFor(const Type &type, const Passing &passing, bool isResult) {
  if (passing.place == Place::X87)
    return &ffi_type_longdouble;
  if (passing.place == Place::X87Pair)
    return &ffi_type_complex_longdouble;

  auto &[standIn, members] = *standIns_.emplace_back(make<StandIn>());
  standIn = {type.size, static_cast<unsigned short>(type.alignment), FFI_TYPE_STRUCT,
             members.data()};
  if (passing.place == Place::Registers) {
    std::ranges::transform(passing.parts, members.begin(),
                           [](Part part) { return scalarFor(part); });
    return &standIn;
  }
  members[0] = &ffi_type_uint64;
  // A union of a long double and something else is in memory although it is small.
  if (type.size <= 16 && isResult)
    standIn.size = 32;
  else if (type.size <= 16)
    return &ffi_type_longdouble;
  return &standIn;
}

#ifdef __x86_64__

// libffi 3.4.4 copies the whole of a struct to the register for its first half. If that is
// the last integer register, the second half lands on the first floating-point argument. So such a
// struct is sent as two arguments, which take the same registers.
void Signature::avoidFaultsOfLibffi() {
  size_t integers = isStret(), floats = 0;
  for (size_t index = 1; index < ffiTypes_.size(); ++index) {
    ffi_type *const &type = ffiTypes_[index];
    if (type->size > 16 || type == &ffi_type_longdouble)
      continue;
    const auto parts = type->type == FFI_TYPE_STRUCT
                           ? std::span<ffi_type *const>(type->elements, (type->size + 7) / 8)
                           : std::span(&type, 1);
    const size_t moreFloats = std::ranges::count_if(
        parts, [](ffi_type *part) { return part == &ffi_type_float || part == &ffi_type_double; });
    const size_t moreIntegers = parts.size() - moreFloats;
    if (integers + moreIntegers > 6 || floats + moreFloats > 8)
      continue;
    if (integers == 5 && parts.size() == 2 && parts[0] == &ffi_type_uint64) {
      handovers_[index - implicitTypes] = Handover::InHalves;
      outgoingTypes_[index] = parts[1];
      outgoingTypes_.insert(outgoingTypes_.begin() + static_cast<ptrdiff_t>(index), parts[0]);
    }
    integers += moreIntegers;
    floats += moreFloats;
  }
}

#elif defined(__aarch64__)

// A large struct travels as the address of a copy. libffi 3.4.4 can crash when it makes several
// such copies, so it is given the addresses.
void Signature::avoidFaultsOfLibffi() {
  for (size_t index = 0; index < argument_count; ++index) {
    ffi_type *&type = outgoingTypes_[implicitTypes + index];
    if (type->size > 16 && type->elements[0] == &ffi_type_uint64) {
      handovers_[index] = Handover::AddressOfCopy;
      type = &ffi_type_pointer;
    }
  }
}

#else
#error "this architecture needs code here"
#endif

void Signature::call(IMP imp, id receiver, SEL selector, void *const *values, void *output) const {
  // libffi writes to this array.
  auto **all = static_cast<void **>(alloca(outgoing_.nargs * sizeof(void *)));
  void **next = all;
  *next++ = static_cast<void *>(&receiver);
  *next++ = static_cast<void *>(&selector);
  for (size_t index = 0; index < argument_count; ++index) {
    *next++ = values[index];
    if (handovers_[index] == Handover::InHalves) [[unlikely]] {
      *next++ = static_cast<char *>(values[index]) + 8;
    } else if (handovers_[index] == Handover::AddressOfCopy) [[unlikely]] {
      const size_t size = arguments[index].size;
      void *copy = alloca(size);
      auto **address = static_cast<void **>(alloca(sizeof copy));
      *address = memcpy(copy, values[index], size);
      next[-1] = static_cast<void *>(address);
    }
  }

  // libffi stores whole registers, and a method may assume that its result overlaps nothing.
  void *returned = alloca(std::max<size_t>(result.size, 64));
  ffi_call(&outgoing_, reinterpret_cast<void (*)()>(imp), returned, all);
  if (output && result.size == 8) [[likely]]
    memcpy(output, returned, 8);
  else if (output)
    memcpy(output, returned, result.size);
}

} // namespace miniobjc

const miniobjc_signature *miniobjc_signature_get(const char *encoding, miniobjc_error *error) {
  return miniobjc::Signature::get(encoding, error);
}
