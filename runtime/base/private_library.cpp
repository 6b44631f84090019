#include "base/private_library.h"

#include "base/fatal.h"

#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

// Nothing here may call the C++ library, which is not bound yet.
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

namespace miniobjc {
namespace {

// glibc has already made the addresses among these absolute.
template <class T> T dynamicEntry(Elf64_Sxword tag) {
  const Elf64_Dyn *entry = _DYNAMIC;
  while (entry->d_tag != tag && entry->d_tag != DT_NULL)
    ++entry;
  return reinterpret_cast<T>(entry->d_un.d_val);
}

// The references are in the pages that the dynamic linker made read-only when it was done.
void protectReferences(uintptr_t base, int protection) {
  const auto *segments = reinterpret_cast<const Elf64_Phdr *>(
      reinterpret_cast<uintptr_t>(&__ehdr_start) + __ehdr_start.e_phoff);
  const uintptr_t pageMask = -static_cast<uintptr_t>(getpagesize());
  for (const Elf64_Phdr *each = segments; each != segments + __ehdr_start.e_phnum; ++each) {
    const uintptr_t start = (base + each->p_vaddr) & pageMask,
                    end = (base + each->p_vaddr + each->p_memsz) & pageMask;
    if (each->p_type == PT_GNU_RELRO &&
        mprotect(reinterpret_cast<void *>(start), end - start, protection) != 0)
      fatal("cannot bind the runtime's references: %s", strerror(errno));
  }
}

// Each kind of relocation that names a function or a constant stores its address plus the addend.
void bindTable(uintptr_t base, Elf64_Sxword tableTag, Elf64_Sxword sizeTag, void *library,
               Bind which) {
  const auto *symbols = dynamicEntry<const Elf64_Sym *>(DT_SYMTAB);
  const auto *names = dynamicEntry<const char *>(DT_STRTAB);
  const auto *each = dynamicEntry<const Elf64_Rela *>(tableTag);
  for (const auto *end = each + dynamicEntry<size_t>(sizeTag) / sizeof *each; each != end; ++each) {
    const Elf64_Sym &symbol = symbols[ELF64_R_SYM(each->r_info)];
    auto *reference = reinterpret_cast<intptr_t *>(base + each->r_offset);
    if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) != STB_WEAK ||
        (which == Bind::Unbound && *reference != each->r_addend))
      continue;
    if (void *address = dlsym(library, names + symbol.st_name))
      *reference = reinterpret_cast<intptr_t>(address) + each->r_addend;
  }
}

} // namespace

void bindReferences(void *library, Bind which) {
  Dl_info unused;
  link_map *runtime = nullptr;
  dladdr1(_DYNAMIC, &unused, reinterpret_cast<void **>(&runtime), RTLD_DL_LINKMAP);
  const uintptr_t base = runtime->l_addr;
  protectReferences(base, PROT_READ | PROT_WRITE);
  bindTable(base, DT_RELA, DT_RELASZ, library, which);
  bindTable(base, DT_JMPREL, DT_PLTRELSZ, library, which);
  protectReferences(base, PROT_READ);
  dlerror(); // The program must not find our failures there.
}

} // namespace miniobjc
