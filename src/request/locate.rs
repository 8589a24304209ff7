use super::numbers::clamped;
use super::{allowed_roots, cache_policy, is_set, listed_paths, visibility};
use crate::api::{LocateOptions, Strings};
use crate::cache::CachePolicy;
use crate::error::{Code, Result};
use crate::scope::{AllowedRoots, ScopeSpec};
use crate::text::Charset;

const MAX_ABOUT_BYTES: usize = 32 << 10;

pub struct LocateRequest {
    pub about: String,
    pub allowed: AllowedRoots,
    pub scope: ScopeSpec,
    pub assist: bool,
    pub cache: CachePolicy,
    pub limit: usize,
    /// The caller has left the size of the reply to us.
    pub shows_code: bool,
    pub notes: Vec<String>,
}

impl LocateRequest {
    pub const MAX_LIMIT: usize = 50;

    pub fn new(options: LocateOptions) -> Result<Self> {
        if !options.about.contains(char::is_alphanumeric) {
            return Err(Code::InvalidRequest
                .because("about has no words. To find punctuation, search for it as a pattern."));
        }
        if options.about.len() > MAX_ABOUT_BYTES {
            return Err(
                Code::InvalidRequest.because("about is over 32 KiB. Give a sentence or two.")
            );
        }
        Ok(Self {
            about: options.about,
            allowed: allowed_roots(options.cwd, options.extra_roots, options.extra_roots_hint)?,
            scope: ScopeSpec {
                paths: listed_paths(options.path, options.paths),
                globs: Strings::list(options.glob),
                excludes: Strings::list(options.exclude),
                types: Strings::list(options.file_type),
                globs_ignore_case: false,
                visibility: visibility(options.hidden, options.no_ignore),
            },
            assist: is_set(options.assist),
            cache: cache_policy(
                options.cache,
                options.cache_max_bytes,
                options.prepared,
                Charset::default(),
            )?,
            limit: options
                .limit
                .map_or(5, |limit| clamped(limit, 1, Self::MAX_LIMIT)),
            shows_code: options.limit.is_none(),
            notes: options.notes.unwrap_or_default(),
        })
    }
}
