// The methods that are the same in every peer's root class. They go inside its @implementation and
// not in a category, so that they stand beside the marker methods that vouch for them.
+ (instancetype)alloc {
  return class_createInstance(self, 0);
}
+ (Class)class {
  return self;
}
- (instancetype)init {
  return self;
}
- (void)dealloc {
  object_dispose(self);
}
