#include "root.h"

@implementation Widget
@end
