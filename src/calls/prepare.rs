//! The part of a search that needs no pattern: the walk, the stamp checks and the indexing.

use super::files::visit_scope;
use crate::api::PrepareOptions;
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::files::Traversal;
use crate::request::PrepareRequest;
use crate::scan::Refresh;
use crate::scope::Scope;

pub fn prepare(options: PrepareOptions, control: &Control) -> Result<()> {
    let request = PrepareRequest::new(options)?;
    let scope = Scope::new(&request.scope, &request.allowed)?;
    if let Some(session) = Session::prepare(request.cache) {
        visit_scope(
            &scope,
            &Traversal::new(Some(&session), control),
            &Refresh::new(control),
        );
    }
    Ok(())
}
