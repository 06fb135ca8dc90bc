#pragma once

namespace dewdrop::cli {

/// From now on, Ctrl-C and SIGTERM only make `is_interrupted` true. Another a second or more later ends the program.
void catch_interrupts();

bool is_interrupted();

}  // namespace dewdrop::cli
