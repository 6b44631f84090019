// A method's encoding, prepared for libffi.
#pragma once

#include "base/name_table.h"
#include "ffi/convention.h"

#include <miniobjc/invoke.h>

#include <ffi.h>

namespace miniobjc {

// Gives a message to the caller of the public API, or else to standard error. Returns false.
[[gnu::cold, gnu::format(printf, 2, 3)]] bool fail(miniobjc_error *error, const char *format, ...);

class Signature : public miniobjc_signature {
public:
  // Null, with a message, if the encoding cannot be used.
  static const Signature *get(const char *encoding, miniobjc_error *error);

  void call(IMP imp, id receiver, SEL selector, void *const *values, void *output) const;
  bool isStret() const { return needsStret(resultPlace_); }
  // What a closure with this signature is given.
  ffi_cif *incoming() const { return &incoming_; }

  Name name;
  mutable std::atomic<IMP> catchingImp = nullptr; // made for the first unhandled message

private:
  // libffi knows no unions, bit-fields or arrays. So it is shown a struct with the real size and
  // alignment, whose members stand for the registers that the real type takes.
  struct StandIn {
    ffi_type type;
    std::array<ffi_type *, 5> members;
  };

  // How an argument is given to ffi_call.
  enum class Handover : uint8_t { Whole, InHalves, AddressOfCopy };

  // These two return what is wrong, or null.
  const char *prepare(const char *text);
  const char *add(const Type &type, bool isResult);
  ffi_type *standInFor(const Type &type, const Passing &passing, bool isResult);
  void avoidFaultsOfLibffi();

  Vector<String> texts_;
  Vector<miniobjc_type> types_; // the result, self, _cmd, then the arguments
  Vector<ffi_type *> ffiTypes_, outgoingTypes_;
  Vector<Unique<StandIn>> standIns_;
  mutable ffi_cif incoming_{}, outgoing_{}; // libffi only reads them, but omits the const
  Passing::Place resultPlace_{};
  Vector<Handover> handovers_;
};

} // namespace miniobjc
