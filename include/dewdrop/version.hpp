#pragma once

// Code that compiles against one release compiles against every later one.

#define DEWDROP_VERSION "0.1.0"
#define DEWDROP_VERSION_MAJOR 0
#define DEWDROP_VERSION_MINOR 1
#define DEWDROP_VERSION_PATCH 0
