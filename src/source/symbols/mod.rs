//! The functions, methods and types in a file.
