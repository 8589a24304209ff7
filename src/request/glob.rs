use super::numbers::whole_or;
use super::{allowed_roots, cache_policy, is_set};
use crate::api::GlobOptions;
use crate::cache::CachePolicy;
use crate::error::Result;
use crate::scope::{AllowedRoots, Ignored, ScopeSpec, Visibility};
use crate::text::Charset;

pub struct GlobRequest {
    pub allowed: AllowedRoots,
    /// Its one glob is the call's pattern.
    pub scope: ScopeSpec,
    pub assist: bool,
    pub cache: CachePolicy,
    pub limit: usize,
    pub spill: bool,
    pub notes: Vec<String>,
}

impl GlobRequest {
    pub fn new(options: GlobOptions) -> Result<Self> {
        let ignored = if options.no_ignore == Some(false) {
            Ignored::Skip
        } else {
            Ignored::Mark
        };
        Ok(Self {
            allowed: allowed_roots(options.cwd, options.extra_roots, options.extra_roots_hint)?,
            scope: ScopeSpec {
                paths: Vec::from_iter(options.path),
                globs: vec![options.pattern],
                visibility: Visibility {
                    skips_hidden: false,
                    ignored,
                },
                ..ScopeSpec::default()
            },
            assist: is_set(options.assist),
            cache: cache_policy(
                options.cache,
                options.cache_max_bytes,
                options.prepared,
                Charset::default(),
            )?,
            limit: whole_or("limit", options.limit, 1, 100)?,
            spill: is_set(options.spill),
            notes: options.notes.unwrap_or_default(),
        })
    }
}
