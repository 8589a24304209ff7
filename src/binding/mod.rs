//! The exports that Node sees.

mod jobs;
