/* Marks that source written for libobjc2 puts on its own declarations. */
#ifndef MINIOBJC_OBJC_AVAILABILITY_H
#define MINIOBJC_OBJC_AVAILABILITY_H

#define OBJC_PUBLIC
#define OBJC_NONPORTABLE
#define OBJC_DEPRECATED

#endif
