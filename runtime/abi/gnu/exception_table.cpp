#include "abi/gnu/exception_table.h"

#include "base/fatal.h"
#include "language/exception.h"

#include <objc/runtime.h>

#include <cstring>

namespace miniobjc {
namespace {

// DWARF's pointer encodings: a format in the low half, then what the value is relative to.
enum Encoding : uint8_t {
  Word = 0x00,
  Leb128 = 0x01,
  Unsigned16 = 0x02,
  Unsigned32 = 0x03,
  Unsigned64 = 0x04,
  SignedLeb128 = 0x09,
  Signed16 = 0x0a,
  Signed32 = 0x0b,
  Signed64 = 0x0c,
  FormatMask = 0x0f,
  PcRelative = 0x10,
  BaseMask = 0x70,
  Indirect = 0x80,
  Omitted = 0xff,
};

struct Reader {
  const uint8_t *at;

  uint8_t byte() { return *at++; }

  intptr_t number(uint8_t encoding) {
    switch (encoding & FormatMask) {
    case Leb128:
    case SignedLeb128:
      return leb128((encoding & FormatMask) == SignedLeb128);
    case Unsigned16:
      return fixed<uint16_t>();
    case Signed16:
      return fixed<int16_t>();
    case Unsigned32:
      return fixed<uint32_t>();
    case Signed32:
      return fixed<int32_t>();
    case Word:
    case Unsigned64:
    case Signed64:
      return fixed<int64_t>();
    default:
      refuse(encoding);
    }
  }

  uintptr_t address(uint8_t encoding) {
    const auto here = reinterpret_cast<uintptr_t>(at);
    uintptr_t value = number(encoding);
    if (!value)
      return 0;
    if ((encoding & BaseMask) == PcRelative)
      value += here;
    else if (encoding & BaseMask)
      refuse(encoding);
    return encoding & Indirect ? *reinterpret_cast<const uintptr_t *>(value) : value;
  }

private:
  [[noreturn]] static void refuse(uint8_t encoding) {
    fatal("an unwinding table uses the unknown encoding %#x", encoding);
  }

  template <class Number> Number fixed() {
    Number value;
    memcpy(&value, at, sizeof value);
    at += sizeof value;
    return value;
  }

  intptr_t leb128(bool isSigned) {
    uintptr_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const uintptr_t part = byte();
      value |= (part & 0x7f) << shift;
      if (!(part & 0x80))
        return static_cast<intptr_t>(isSigned && part & 0x40 ? value | ~uintptr_t{0x7f} << shift
                                                             : value);
    }
  }
};

// What a function's table says of the call that it is in.
class CallSite {
public:
  explicit CallSite(_Unwind_Context *context) {
    Reader table{static_cast<const uint8_t *>(_Unwind_GetLanguageSpecificData(context))};
    if (!table.at)
      return;
    const uintptr_t function = _Unwind_GetRegionStart(context);
    const uint8_t baseEncoding = table.byte();
    const uintptr_t padBase = baseEncoding == Omitted ? function : table.address(baseEncoding);
    if ((clauseEncoding_ = table.byte()) != Omitted) {
      const intptr_t distance = table.number(Leb128);
      clausesEnd_ = table.at + distance;
    }
    const uint8_t encoding = table.byte();
    const intptr_t length = table.number(Leb128);

    // A return address is past its call, but a signal interrupts before an instruction.
    int interrupted = 0;
    const uintptr_t resumeAt = _Unwind_GetIPInfo(context, &interrupted);
    const uintptr_t position = resumeAt - !interrupted - function;
    for (const uint8_t *actions = table.at + length; table.at < actions;) {
      const uintptr_t start = table.number(encoding), size = table.number(encoding);
      const intptr_t pad = table.number(encoding), action = table.number(Leb128);
      if (position - start < size) {
        landingPad_ = pad ? padBase + pad : 0;
        firstAction_ = pad && action ? actions + action - 1 : nullptr;
        return;
      }
    }
  }

  // Where to land. The selector tells the code there which clause was chosen; 0 is for cleanups.
  struct Landing {
    uintptr_t pad;
    intptr_t selector;
    const char *clause;
  };

  // The first clause that `takes` accepts, or else the cleanups, or else a landing with no pad.
  template <class Takes> Landing choose(Takes takes) const {
    bool hasCleanup = !firstAction_;
    for (const uint8_t *action = firstAction_; action;) {
      Reader reader{action};
      const intptr_t selector = reader.number(SignedLeb128);
      if (selector > 0 && takes(clause(selector)))
        return {landingPad_, selector, clause(selector)};
      hasCleanup |= selector == 0;
      const intptr_t next = Reader(reader).number(SignedLeb128);
      action = next ? reader.at + next : nullptr;
    }
    return {hasCleanup ? landingPad_ : 0, 0, nullptr};
  }

private:
  const char *clause(intptr_t selector) const {
    // The low three bits of a fixed format give its size: 2, 3 and 4 mean 2, 4 and 8 bytes.
    const unsigned format = clauseEncoding_ & 7;
    const size_t size = format == Word ? sizeof(void *) : size_t{1} << (format - 1);
    return reinterpret_cast<const char *>(
        Reader{clausesEnd_ - selector * size}.address(clauseEncoding_));
  }

  uintptr_t landingPad_ = 0;
  const uint8_t *firstAction_ = nullptr;
  const uint8_t *clausesEnd_ = nullptr;
  uint8_t clauseEncoding_ = Omitted;
};

// A C++ exception has room for the handler that the search found, so it is chosen only once.
CallSite::Landing findLanding(_Unwind_Action actions, _Unwind_Exception *exception,
                              _Unwind_Context *context, const HandlerRules &rules) {
  ExceptionRecord *record = ExceptionRecord::of(exception);
  if (record && actions & _UA_HANDLER_FRAME)
    return {record->landingPad, record->handlerSwitchValue, record->clause};
  // A thread's exit has no search phase. It is offered to the clauses that name no class, since
  // clang compiles @finally to one of those.
  const CallSite::Landing landing = CallSite(context).choose([&](const char *clause) {
    const bool offered =
        actions & _UA_FORCE_UNWIND ? !clause : actions & (_UA_SEARCH_PHASE | _UA_HANDLER_FRAME);
    return offered && rules.takes(clause, exception);
  });
  if (record && actions & _UA_SEARCH_PHASE) {
    record->landingPad = landing.pad;
    record->handlerSwitchValue = static_cast<int>(landing.selector);
    record->clause = landing.clause;
  }
  return landing;
}

} // namespace

bool namedClauseTakes(const char *clause, id object) {
  return !clause || strcmp(clause, "@id") == 0 || clauseTakes(objc_getClass(clause), object);
}

_Unwind_Reason_Code unwindFrame(int version, _Unwind_Action actions, _Unwind_Exception *exception,
                                _Unwind_Context *context, const HandlerRules &rules) {
  if (version != 1)
    return _URC_FATAL_PHASE1_ERROR;
  const CallSite::Landing landing = findLanding(actions, exception, context, rules);
  if (actions & _UA_SEARCH_PHASE)
    return landing.selector ? _URC_HANDLER_FOUND : _URC_CONTINUE_UNWIND;
  if (!landing.pad)
    return _URC_CONTINUE_UNWIND;

  void *value = landing.selector ? rules.enter(landing.clause, exception) : exception;
  _Unwind_SetGR(context, __builtin_eh_return_data_regno(0), reinterpret_cast<uintptr_t>(value));
  _Unwind_SetGR(context, __builtin_eh_return_data_regno(1), landing.selector);
  _Unwind_SetIP(context, landing.pad);
  return _URC_INSTALL_CONTEXT;
}

} // namespace miniobjc
