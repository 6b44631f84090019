#include "stack.h"

#include "report.h"

#include <cerrno>
#include <cxxabi.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

namespace miniobjc {
namespace {

constexpr size_t deepestStack = 256;

MINIOBJC_GLOBAL Immortal<FlatSet<std::string_view>> stacks; // as bytes

// A return address may be the first byte after its function.
void *callBefore(uintptr_t returnAddress) { return reinterpret_cast<void *>(returnAddress - 1); }

_Unwind_Reason_Code addFrame(_Unwind_Context *context, void *result) {
  auto &frames = *static_cast<Vector<Frame> *>(result);
  const uintptr_t returnAddress = _Unwind_GetIP(context);
  const link_map *image = frames.empty() ? core().imageOf(callBefore(returnAddress)) : nullptr;
  if (returnAddress && image != core().imageOf(&stacks) && image != core().imageOf(&core()))
    frames.push_back({returnAddress, _Unwind_GetCFA(context), _Unwind_GetRegionStart(context)});
  return frames.size() < deepestStack ? _URC_NO_REASON : _URC_END_OF_STACK;
}

String demangled(const char *symbol) {
  char *made = strncmp(symbol, "_Z", 2) == 0
                   ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
                   : nullptr;
  String name(made ? made : symbol);
  free(made);
  return name;
}

// The items at a place in a file; none if they do not all lie inside it.
template <class Item>
std::span<const Item> itemsAt(std::string_view file, size_t offset, size_t count) {
  if (offset > file.size() || count > (file.size() - offset) / sizeof(Item))
    return {};
  return {reinterpret_cast<const Item *>(file.data() + offset), count};
}

template <class Visit> void forEachFunction(std::string_view file, Visit visit) {
  const auto header = itemsAt<Elf64_Ehdr>(file, 0, 1);
  if (header.empty() || !file.starts_with(ELFMAG))
    return;
  const auto sections = itemsAt<Elf64_Shdr>(file, header[0].e_shoff, header[0].e_shnum);
  for (const Elf64_Shdr &table : sections) {
    if ((table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) ||
        table.sh_link >= sections.size())
      continue;
    const auto names =
        itemsAt<char>(file, sections[table.sh_link].sh_offset, sections[table.sh_link].sh_size);
    for (const Elf64_Sym &symbol :
         itemsAt<Elf64_Sym>(file, table.sh_offset, table.sh_size / sizeof(Elf64_Sym)))
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF &&
          symbol.st_name < names.size() && !names.back())
        visit(symbol.st_value, &names[symbol.st_name]);
  }
}

} // namespace

Vector<Frame> callers() {
  Vector<Frame> frames;
  _Unwind_Backtrace(addFrame, &frames);
  return frames;
}

Stack currentStack() {
  Vector<uintptr_t> addresses;
  for (const Frame &frame : callers())
    addresses.push_back(frame.returnAddress);
  if (addresses.empty())
    return {};
  const auto bytesAt = [&](const uintptr_t *start) {
    return std::string_view(reinterpret_cast<const char *>(start),
                            addresses.size() * sizeof(uintptr_t));
  };
  const CoreGuard guard(core().leafLock);
  auto found = stacks->find(bytesAt(addresses.data()));
  if (found == stacks->end())
    found = stacks->insert(bytesAt(orOutOfMemory(copyList<uintptr_t>(addresses, nullptr)))).first;
  return {reinterpret_cast<const uintptr_t *>(found->data()), addresses.size()};
}

String methodName(Class cls, SEL selector) {
  return printable(
      format("%c[%s %s]", cls->has(ClassFlag::Meta) ? '+' : '-', nameOf(cls), nameOf(selector)));
}

// Compilers spell a method's symbol in several ways, and stripping removes it.
Symbols::Symbols() {
  const CoreGuard guard(core().classesLock);
  for (Class cls : core().namedClassesLocked())
    for (Class side : {cls, cls->isa.load()})
      for (const UniqueMethod &method : side->record->methods.all())
        functions_.try_emplace(reinterpret_cast<void *>(method->imp.load()),
                               methodName(side, method->description.name));
}

void Symbols::readSymbolTable(const link_map *image) {
  const int descriptor =
      open(*image->l_name ? image->l_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return;
  const size_t size = lseek(descriptor, 0, SEEK_END);
  void *file = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (file == MAP_FAILED)
    return;
  forEachFunction({static_cast<char *>(file), size}, [&](uintptr_t address, const char *name) {
    functions_.try_emplace(reinterpret_cast<void *>(image->l_addr + address), name);
  });
  munmap(file, size);
}

const String &Symbols::nameOf(uintptr_t returnAddress) {
  void *call = callBefore(returnAddress);
  String &name = callSites_[call];
  if (name.empty()) {
    if (const link_map *image = core().imageOf(call); image && imagesRead_.insert(image).second)
      readSymbolTable(image);
    const auto found =
        functions_.find(_Unwind_FindEnclosingFunction(reinterpret_cast<void *>(returnAddress)));
    name = found == functions_.end() ? placeOf(returnAddress)
                                     : printable(demangled(found->second.c_str()));
  }
  return name;
}

String Symbols::placeOf(uintptr_t returnAddress) {
  const link_map *image = core().imageOf(callBefore(returnAddress));
  if (!image)
    return format("%p", callBefore(returnAddress));
  return printable(format("%s+%#zx",
                          *image->l_name ? basename(image->l_name) : program_invocation_short_name,
                          returnAddress - 1 - image->l_addr));
}

} // namespace miniobjc
