//! Which commit a working tree is compared with.

use bstr::ByteSlice;

use super::program::Git;
use crate::error::{Code, Result};

pub const HEAD: &str = "HEAD";
const MAX_REVISION_BYTES: usize = 1024;

/// Refuses what git could take for anything but a revision.
pub fn check_revision(revision: &str) -> Result<()> {
    let is_odd = revision.is_empty() || revision.len() > MAX_REVISION_BYTES;
    if is_odd || revision.starts_with('-') || revision.contains(char::is_control) {
        return Err(Code::InvalidRequest.because(format!(
            "changed takes a git revision, such as HEAD or main, not {:?}.",
            revision.chars().take(60).collect::<String>()
        )));
    }
    Ok(())
}

/// The merge base of `revision` and `HEAD`. `None` stands for `HEAD` before the first commit.
pub fn merge_base(git: &Git, revision: &str) -> Result<Option<String>> {
    let refusal = match git.output(&["merge-base", revision, HEAD])? {
        Ok(commit) => return Ok(Some(commit.trim().to_str_lossy().into_owned())),
        Err(refusal) => refusal,
    };
    let invalid = |message: String| Err(Code::InvalidRequest.because(message));
    if refusal.status == Some(1) {
        let is_shallow = git.output(&["rev-parse", "--is-shallow-repository"])?;
        let cause = if is_shallow?.trim() == b"true" {
            " in this shallow clone. `git fetch --unshallow` gets the history"
        } else {
            ": their histories are unrelated"
        };
        return invalid(format!("{revision:?} and HEAD have no merge base{cause}."));
    }
    if !refusal.complaint.starts_with("Not a valid") {
        return Err(refusal.into());
    }
    let exists = |name: &str| -> Result<bool> {
        Ok(git
            .output(&["rev-parse", "--quiet", "--verify", name])?
            .is_ok())
    };
    match (revision, exists(HEAD)?) {
        (HEAD, false) => Ok(None),
        (HEAD, true) => Err(refusal.into()),
        (_, false) => invalid(format!(
            "HEAD has no commit yet, so it has no merge base with {revision:?}. Use changed: \"HEAD\"."
        )),
        (_, true) => {
            let remote = format!("origin/{revision}");
            let mut advice = "Name one branch, tag or commit.".to_owned();
            for other in [&remote, "main", "master"] {
                if exists(other)? {
                    advice = format!("{other:?} is one.");
                    break;
                }
            }
            invalid(format!(
                "{revision:?} is not a revision of this repository. {advice}"
            ))
        }
    }
}
