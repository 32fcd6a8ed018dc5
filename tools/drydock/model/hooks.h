// What joins device models, which know no kernel, to the rest of a run.
#pragma once

namespace drydock {

// For the first task. From here on a sweep can choose faults, and a model that throws halts the
// kernel.
void connect_models();

// For connect_models(): makes the files through which scripts reach models' values.
void publish_model_values();

// For after the run: throws an InputError if a model has thrown, and a Failure if the board was
// reset.
void throw_model_failure();

}  // namespace drydock
