//! The exports that Node sees.
