# CPack runs this. It tells dpkg-shlibdeps that the Foundation makes no dependency of the package.
file(GLOB libraries /usr/lib/libgnustep-base.so.* /usr/lib/*/libgnustep-base.so.*)
list(TRANSFORM libraries REPLACE ".*\\.so\\.(.*)" "libgnustep-base \\1\n")
file(WRITE ${CPACK_TEMPORARY_DIRECTORY}/debian/shlibs.local "" ${libraries})
