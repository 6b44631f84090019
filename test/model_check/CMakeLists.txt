# Models of the two protocols that ThreadSanitizer cannot see. They are the same for every build.
find_obstacle(NATIVE UNSANITIZED PROGRAMS spin)

# The further arguments are the model's faults, each of which the checker must find.
function(add_model name)
  set(check ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.pml)
  add_test_or_skip(model_check.${name} ${check})
  foreach(fault ${ARGN})
    add_test_or_skip(model_check.${name}.fails-with-${fault} ${check} ${fault})
  endforeach()
endfunction()

add_model(cache RELAXED_KEY RELAXED_MASK EARLY_IMP EARLY_BUCKETS)
add_model(owner NO_ABORT NO_BARRIER TRUSTS_CLOSER IGNORES_TAKERS IGNORES_MONITOR)
