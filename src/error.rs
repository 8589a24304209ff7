//! Why a call was rejected. A message names the cause and the next step.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    InvalidPattern,
    InvalidRequest,
    PathNotFound,
    PathDenied,
    CursorInvalid,
    Aborted,
    Failed,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Code {
    pub fn because(self, message: impl Into<String>) -> Error {
        Error {
            code: self,
            message: message.into(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidPattern => "SEARCH_INVALID_PATTERN",
            Self::InvalidRequest => "SEARCH_INVALID_REQUEST",
            Self::PathNotFound => "SEARCH_PATH_NOT_FOUND",
            Self::PathDenied => "SEARCH_PATH_DENIED",
            Self::CursorInvalid => "SEARCH_CURSOR_INVALID",
            Self::Aborted => "SEARCH_ABORTED",
            Self::Failed => "SEARCH_FAILED",
        }
    }
}

/// An I/O error's cause, without the "(os error 13)" that helps no reader.
pub fn describe(error: &std::io::Error) -> String {
    error
        .to_string()
        .split(" (os error")
        .next()
        .unwrap_or_default()
        .to_owned()
}
