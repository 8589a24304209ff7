//! JavaScript numbers as counts.

use crate::error::{Code, Result};

/// For options where any number has an obvious nearest meaning.
pub fn clamped(value: f64, min: usize, max: usize) -> usize {
    (value as usize).clamp(min, max)
}

pub fn whole(name: &str, value: f64, min: usize) -> Result<usize> {
    if value.fract() != 0.0 || value < min as f64 {
        return Err(Code::InvalidRequest.because(format!(
            "{name} must be a whole number from {min} up, not {value}."
        )));
    }
    // Far beyond any real size, and safe to add to and multiply.
    Ok((value as usize).min(1 << 48))
}

pub fn whole_or(name: &str, value: Option<f64>, min: usize, default: usize) -> Result<usize> {
    value.map_or(Ok(default), |value| whole(name, value, min))
}
