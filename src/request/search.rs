use super::numbers::{whole, whole_or};
use super::view::{View, ViewChange};
use super::{allowed_roots, cache_policy, charset, is_set, listed_paths, visibility};
use crate::api::{Mode, OptionHints, Order, SearchOptions, StringOrFlag, Strings};
use crate::cache::CachePolicy;
use crate::error::{Code, Result};
use crate::git;
use crate::matches::{MAX_KEPT_LINES, Retention};
use crate::pattern::{Case, Flags};
use crate::scope::{AllowedRoots, ScopeSpec};
use crate::text::Charset;

const MAX_ALSO: usize = 16;
const MAX_KEPT_BYTES: usize = 128 << 20;

pub struct SearchRequest {
    /// As it was written. It is empty only if the call asks for a list of changes.
    pub pattern: String,
    pub also: Vec<String>,
    /// The revision that `changed` names.
    pub changed: Option<String>,
    pub flags: Flags,
    /// The caller set `ignoreCase: false`, as opposed to leaving case to a default.
    pub insists_on_case: bool,
    pub allowed: AllowedRoots,
    pub scope: ScopeSpec,
    pub charset: Charset,
    pub assist: bool,
    /// Assist is on, and there is a text for it to add to.
    pub explains: bool,
    pub cache: CachePolicy,
    pub stop_after: Option<usize>,
    pub retention: Retention,
    pub mode: Mode,
    pub order: Order,
    /// It sets `before` or `after`, so that it wants matches with those lines and not a summary.
    pub has_exact_context: bool,
    pub view: View,
    pub token_budget: usize,
    pub spill: bool,
    pub baseline: bool,
    pub notes: Vec<String>,
    pub option_hints: OptionHints,
}

impl SearchRequest {
    pub fn new(options: SearchOptions) -> Result<Self> {
        let (flags, retention) = (flags(&options), retention(&options)?);
        let allowed = allowed_roots(options.cwd, options.extra_roots, options.extra_roots_hint)?;
        let pattern = options.pattern.unwrap_or_default();
        let (also, changed) = (also(options.also)?, revision(options.changed)?);
        if pattern.is_empty() && !also.is_empty() {
            return Err(Code::InvalidRequest
                .because("also needs a pattern, whose lines are the ones shown."));
        }
        if pattern.is_empty() && changed.is_none() {
            return Err(
                Code::InvalidRequest.because("pattern is empty. To list files by name, use glob.")
            );
        }
        let charset = charset(options.encoding)?;

        let explains = is_set(options.assist) && !is_set(options.raw);
        let max_limit = whole_or("maxLimit", options.max_limit, 1, 100)?.min(MAX_KEPT_LINES);
        let view = View {
            follow_ups: options.follow_ups != Some(false),
            ..View::new(max_limit, is_set(options.concise))
        };
        Ok(Self {
            pattern,
            also,
            changed,
            flags,
            insists_on_case: options.ignore_case == Some(false),
            allowed,
            scope: ScopeSpec {
                paths: listed_paths(options.path, options.paths),
                globs: Strings::list(options.glob),
                excludes: Strings::list(options.exclude),
                types: Strings::list(options.file_type),
                globs_ignore_case: false,
                visibility: visibility(options.hidden, options.no_ignore),
            },
            charset,
            assist: is_set(options.assist),
            explains,
            cache: cache_policy(
                options.cache,
                options.cache_max_bytes,
                options.prepared,
                charset,
            )?,
            stop_after: options
                .stop_after
                .map(|count| whole("stopAfter", count, 1))
                .transpose()?,
            retention,
            mode: options.mode.unwrap_or_default(),
            order: options
                .order
                .unwrap_or(if explains { Order::Best } else { Order::Count }),
            has_exact_context: options
                .before
                .into_iter()
                .chain(options.after)
                .any(|lines| lines >= 1.0),
            view: view.with(ViewChange::new(
                [options.context, options.before, options.after],
                options.limit,
                options.raw,
            )),
            token_budget: whole_or("tokenBudget", options.token_budget, 1, 2000)?,
            spill: is_set(options.spill),
            baseline: is_set(options.baseline),
            notes: options.notes.unwrap_or_default(),
            option_hints: options.option_hints.unwrap_or_default(),
        })
    }
}

fn also(option: Option<Strings>) -> Result<Vec<String>> {
    let patterns = Strings::list(option);
    if patterns.len() > MAX_ALSO || patterns.iter().any(String::is_empty) {
        return Err(Code::InvalidRequest.because(format!(
            "also takes up to {MAX_ALSO} patterns, and no empty one."
        )));
    }
    Ok(patterns)
}

fn revision(changed: Option<StringOrFlag>) -> Result<Option<String>> {
    match changed {
        None | Some(StringOrFlag::Flag(false)) => Ok(None),
        Some(StringOrFlag::Flag(true)) => Ok(Some(git::HEAD.to_owned())),
        Some(StringOrFlag::Text(revision)) => {
            git::check_revision(&revision).map(|()| Some(revision))
        }
    }
}

fn flags(options: &SearchOptions) -> Flags {
    Flags {
        literal: is_set(options.literal),
        word: is_set(options.word),
        multiline: is_set(options.multiline),
        case: match (options.ignore_case, options.smart_case) {
            (Some(true), _) => Case::Ignored,
            (Some(false), _) | (None, Some(false)) => Case::Sensitive,
            (None, _) => Case::Smart,
        },
    }
}

fn retention(options: &SearchOptions) -> Result<Retention> {
    let max_bytes =
        whole_or("maxKeptBytes", options.max_kept_bytes, 1, 20 << 20)?.min(MAX_KEPT_BYTES);
    let max_line_bytes =
        whole_or("maxLineBytes", options.max_line_bytes, 1, 2000)?.clamp(4, 1 << 20);
    let whole_line_bytes = if is_set(options.raw) {
        max_bytes
    } else {
        max_line_bytes
    };
    Ok(Retention {
        max_lines: whole_or("maxKeptLines", options.max_kept_lines, 1, MAX_KEPT_LINES)?,
        max_bytes,
        max_line_bytes,
        whole_line_bytes,
    })
}
