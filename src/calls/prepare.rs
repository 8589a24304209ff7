//! The part of a search that needs no pattern: the walk, the stamp checks and the indexing.

use crate::api::PrepareOptions;
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::files::{Traversal, visit_scope};
use crate::platform::{self, Dir};
use crate::request::PrepareRequest;
use crate::scan::Refresh;
use crate::scope::Scope;

pub fn prepare(options: PrepareOptions, control: &Control) -> Result<()> {
    let request = PrepareRequest::new(options)?;
    let scope = Scope::new(&request.scope, &request.allowed)?;
    let session = Session::prepare(request.cache);
    // Elsewhere the cache keeps nothing.
    let is_local = Dir::open(&scope.roots[0].real).is_ok_and(|root| platform::is_local_disk(&root));
    if let Some(session) = session.filter(|_| is_local) {
        visit_scope(
            &scope,
            &Traversal::new(Some(&session), control),
            &Refresh { control },
        );
    }
    Ok(())
}
