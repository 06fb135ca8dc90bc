#pragma once

#include <sys/types.h>

// What SIGINT, SIGTERM and SIGHUP do: they end the program and remove its temporary files, whatever it is busy with.

namespace dewdrop::cli {

void catch_interrupts();

/// From now on, an interrupt first leaves the command most of a second to notice and to stop by itself.
void allow_time_to_stop();
bool is_interrupted();

/// The command has noticed, and is saving work that would otherwise be lost. Only another interrupt now cuts it short.
void allow_time_to_save();

/// A child that would go on writing after an interrupt; 0 is none.
void kill_on_interrupt(pid_t process_group);

/// The last thing that an interrupted program does. It dies of Ctrl-C, so that a shell's loop around it stops too.
[[noreturn]] void end_as_interrupted();

}  // namespace dewdrop::cli
