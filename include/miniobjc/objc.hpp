// The runtime for C++17 and later, and for Objective-C++ with or without ARC. It is all in headers.
//
//   using namespace miniobjc;
//
//   ClassBuilder builder("Counter");
//   auto total = builder.ivar<long>("total");
//   builder.method("add:", [total](id self, int amount) { return total(self) += amount; });
//
//   Strong counter = make(builder.finish());
//   long sum = send<long>(counter, "add:"_sel, 2);
#ifndef MINIOBJC_OBJC_HPP
#define MINIOBJC_OBJC_HPP

#include <miniobjc/cpp/class_builder.hpp>
#include <miniobjc/cpp/encoding.hpp>
#include <miniobjc/cpp/method.hpp>
#include <miniobjc/cpp/pointers.hpp>
#include <miniobjc/cpp/selector.hpp>
#include <miniobjc/cpp/send.hpp>

#endif
