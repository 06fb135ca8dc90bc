#pragma once

// Code that compiles against one release compiles against every later one.

#define DEWDROP_VERSION "0.2.0"
#define DEWDROP_VERSION_MAJOR 0
#define DEWDROP_VERSION_MINOR 2
#define DEWDROP_VERSION_PATCH 0
