; What a compiler's back end emits, with no Objective-C front end involved. It is the same on x86-64
; and arm64. docs/compiler-writers.md describes each structure. The source might have been:
;
;   class Counter : NSObject { var total: Int64; func add(amount: Int64) -> Int64 }
;   let counter = Counter(); counter.add(40); print(counter.add(2))

%class = type { ptr, ptr, ptr, ptr, ptr }  ; isa, superclass, cache, unused, data
%class_data = type { i32, i32, i32, ptr, ptr, ptr, ptr, ptr, ptr, ptr }
%method = type { ptr, ptr, ptr }           ; name, types, IMP
%ivar = type { ptr, ptr, ptr, i32, i32 }   ; offset variable, name, type, log2 alignment, size

@"OBJC_CLASS_$_NSObject" = external global %class
@"OBJC_METACLASS_$_NSObject" = external global %class

@class.name = private constant [8 x i8] c"Counter\00"
@total.name = private constant [6 x i8] c"total\00"
@total.type = private constant [2 x i8] c"q\00"
@add.name = private constant [5 x i8] c"add:\00"
@add.types = private constant [5 x i8] c"q@:q\00"
@format = private constant [17 x i8] c"%s counted %lld\0A\00"

; ---- The class

; The runtime moves the ivar if the superclass has grown.
@"OBJC_IVAR_$_Counter.total" = global i32 8

; A list starts with the size of an item and the number of items.
@ivars = private constant { i32, i32, [1 x %ivar] } { i32 32, i32 1, [1 x %ivar] [
  %ivar { ptr @"OBJC_IVAR_$_Counter.total", ptr @total.name, ptr @total.type, i32 3, i32 8 }] }
@methods = private constant { i32, i32, [1 x %method] } { i32 24, i32 1, [1 x %method] [
  %method { ptr @add.name, ptr @add.types, ptr @Counter.add }] }

; Flags, the start and end of the class's own ivars, strong layout, name, methods, protocols, ivars,
; weak layout, properties.
@class.data = private constant %class_data { i32 0, i32 8, i32 16, ptr null, ptr @class.name,
  ptr @methods, ptr null, ptr @ivars, ptr null, ptr null }
@meta.data = private constant %class_data { i32 1, i32 40, i32 40, ptr null, ptr @class.name,
  ptr null, ptr null, ptr null, ptr null, ptr null }

@"OBJC_METACLASS_$_Counter" = global %class { ptr @"OBJC_METACLASS_$_NSObject",
  ptr @"OBJC_METACLASS_$_NSObject", ptr null, ptr null, ptr @meta.data }, align 8
@"OBJC_CLASS_$_Counter" = global %class { ptr @"OBJC_METACLASS_$_Counter",
  ptr @"OBJC_CLASS_$_NSObject", ptr null, ptr null, ptr @class.data }, align 8

; ---- What the loader reads and patches

@classes = private global ptr @"OBJC_CLASS_$_Counter", section "objc_classlist", align 8
@Counter.ref = private externally_initialized global ptr @"OBJC_CLASS_$_Counter",
  section "objc_classrefs", align 8
@add.ref = private externally_initialized global ptr @add.name, section "objc_selrefs", align 8
@llvm.used = appending global [3 x ptr] [ptr @classes, ptr @Counter.ref, ptr @add.ref],
  section "llvm.metadata"

; ---- The code

declare ptr @objc_alloc_init(ptr)
declare void @objc_release(ptr)
declare void @objc_msgSend()
declare ptr @object_getClassName(ptr)
declare i32 @printf(ptr, ...)

define private i64 @Counter.add(ptr %self, ptr %selector, i64 %amount) {
  %offset = load i32, ptr @"OBJC_IVAR_$_Counter.total"
  %total = getelementptr i8, ptr %self, i32 %offset
  %old = load i64, ptr %total
  %new = add i64 %old, %amount
  store i64 %new, ptr %total
  ret i64 %new
}

define i32 @main() {
  %class = load ptr, ptr @Counter.ref
  %counter = call ptr @objc_alloc_init(ptr %class)

  ; A send is a call to objc_msgSend with the method's own type.
  %add = load ptr, ptr @add.ref
  call i64 @objc_msgSend(ptr %counter, ptr %add, i64 40)
  %sum = call i64 @objc_msgSend(ptr %counter, ptr %add, i64 2)

  %name = call ptr @object_getClassName(ptr %counter)
  call i32 (ptr, ...) @printf(ptr @format, ptr %name, i64 %sum)
  call void @objc_release(ptr %counter)
  ret i32 0
}
