# Models of the two protocols that ThreadSanitizer cannot see. They are the same for every build.
find_program(SPIN spin)
if(NOT SPIN OR CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES sanitize)
  return()
endif()

# The further arguments are the model's faults, each of which the checker must find.
function(add_model name)
  set(check ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.pml)
  add_test(NAME model_check.${name} COMMAND ${check})
  foreach(fault ${ARGN})
    add_test(NAME model_check.${name}.fails-with-${fault} COMMAND ${check} ${fault})
  endforeach()
endfunction()

add_model(cache RELAXED_KEY RELAXED_MASK EARLY_IMP EARLY_BUCKETS)
add_model(ownership NO_BARRIER NO_WAIT IGNORES_MONITOR)
