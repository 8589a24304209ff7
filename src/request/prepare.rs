use super::{allowed_roots, cache_policy, visibility};
use crate::api::PrepareOptions;
use crate::cache::CachePolicy;
use crate::error::Result;
use crate::scope::{AllowedRoots, ScopeSpec};
use crate::text::Charset;

pub struct PrepareRequest {
    pub allowed: AllowedRoots,
    pub scope: ScopeSpec,
    pub cache: CachePolicy,
}

impl PrepareRequest {
    pub fn new(options: PrepareOptions) -> Result<Self> {
        Ok(Self {
            allowed: allowed_roots(options.cwd, None, None)?,
            scope: ScopeSpec {
                visibility: visibility(options.hidden, options.no_ignore),
                ..ScopeSpec::default()
            },
            cache: cache_policy(
                options.cache,
                options.cache_max_bytes,
                Some(options.name),
                Charset::default(),
            )?,
        })
    }
}
