/* Read by lld alone: see register.cpp. The sections of references are kept by the code that uses
   them, and the protocols by a flag. */
OVERWRITE_SECTIONS {
  objc_classlist : { KEEP(*(objc_classlist)) }
  objc_nlclslist : { KEEP(*(objc_nlclslist)) }
  objc_catlist : { KEEP(*(objc_catlist)) }
}
