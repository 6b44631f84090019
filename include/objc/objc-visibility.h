/* libobjc2's header for OBJC_PUBLIC. */
#include <objc/Availability.h>
