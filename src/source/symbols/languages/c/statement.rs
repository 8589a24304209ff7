//! What a head that ends in a semicolon declares.

use std::ops::Range;

use super::head::DeclarationHead;
use super::token_stream::TokenStream;
use super::tokens::CTokenKind;

/// Old-style parameter declarations are no longer than this.
const MAX_OLD_STYLE_TOKENS: usize = 200;

/// `keyword` and `name` are indices into the head's parts.
pub enum CStatement {
    Alias {
        keyword: usize,
    },
    Prototype {
        name: usize,
    },
    /// Also a `typedef`. Holds the tokens of the name.
    Variable {
        tokens: Range<usize>,
    },
}

impl CStatement {
    pub fn of(head: &DeclarationHead, is_member: bool) -> Option<Self> {
        if let Some(keyword) = head.position("using concept") {
            let is_alias = head.parts.get(keyword + 2)?.token.is("=");
            return is_alias.then_some(Self::Alias { keyword });
        }
        let is_typedef = head.position("typedef").is_some();
        let function = head
            .function_name()
            .filter(|&name| head.has_parameters(name) || !head.parts[name].looks_like_macro());
        if !is_typedef && let Some(name) = function {
            let has_type = head.parts[..name].iter().any(|part| !part.is_specifier());
            let is_prototype = (has_type || is_member) && !head.parts[name].is_capitals();
            return (is_prototype && head.position("friend").is_none())
                .then_some(Self::Prototype { name });
        }
        if is_member && !is_typedef || head.position("namespace").is_some() {
            return None;
        }
        let tokens = pointer_name(head).map(|name| name..name + 1).or_else(|| {
            let type_name = head
                .parts
                .iter()
                .position(|part| !part.is_specifier() && !part.is_type_key())?;
            let name = function
                .filter(|&name| name > type_name)
                .or(declared_name(head, type_name + 1))?;
            Some(head.parts[name].first..head.parts[name].last + 1)
        })?;
        Some(Self::Variable { tokens })
    }
}

/// The token `handler` in `void (*handler)(int)`.
fn pointer_name(head: &DeclarationHead) -> Option<usize> {
    let mut groups = head.declarator().iter().enumerate().skip(1);
    let (_, group) = groups.find(|(index, part)| part.token.is("(") && !head.is_call(index - 1))?;
    let before_suffix = head
        .inside(group)
        .split(|token| token.is_in("( ["))
        .next()?;
    let name = before_suffix
        .iter()
        .rposition(|token| token.kind == CTokenKind::Word)?;
    Some(group.first + 1 + name)
}

/// The declared name among the parts from `from` on: the last plain word, or else the first that may be a macro.
pub fn declared_name(head: &DeclarationHead, from: usize) -> Option<usize> {
    let names = (from..head.position("= : , [").unwrap_or(head.parts.len())).filter(|&index| {
        let part = &head.parts[index];
        let is_keyword = part.is_specifier() || part.is_built_in_type() || part.is_type_key();
        let is_tag = index > 0 && head.parts[index - 1].is_type_key();
        part.is_name && !is_keyword && !is_tag && !head.is_call(index)
    });
    let plain = names
        .clone()
        .rfind(|&index| !head.parts[index].looks_like_macro());
    plain
        .or(names.clone().find(|&index| head.parts[index].is_capitals()))
        .or(names.min())
}

/// The tokens of the first statement in `body` that is like `struct point { … } origin;`.
pub fn local_type(stream: &TokenStream, body: Range<usize>) -> Option<Range<usize>> {
    let starts_type = |key: usize| match stream.tokens.get(key - 1..key + 3) {
        Some([before, keyword, name, after]) => {
            matches!(keyword.text, b"struct" | b"class" | b"union" | b"enum")
                && before.is_in("{ } ; static const typedef")
                && name.kind == CTokenKind::Word
                && (after.is_in("{ : final") || name.is("class"))
        }
        _ => false,
    };
    let mut at = body.start;
    loop {
        let key = (at..body.end).find(|&key| starts_type(key))?;
        at = DeclarationHead::read(stream, key).end;
        if stream.is(at, "{") {
            at = DeclarationHead::read(stream, stream.closers[at]? + 1).end;
            if stream.is(at, ";") && at < body.end {
                return Some(key..at + 1);
            }
        }
    }
}

/// The brace in `int add(a, b) int a; int b; {`, given the head up to its first semicolon.
pub fn old_style_body(head: &DeclarationHead) -> Option<usize> {
    let name = head
        .function_name()
        .filter(|&name| !head.has_parameters(name))?;
    let parameters = head.inside(&head.parts[name + 1]);
    let declared = head.parts[declared_name(head, name + 3)?].token;
    if !parameters
        .iter()
        .any(|parameter| parameter.text == declared.text)
    {
        return None;
    }
    let brace =
        (head.end..head.end + MAX_OLD_STYLE_TOKENS).find(|&index| head.stream.is(index, "{"))?;
    head.stream.is(brace - 1, ";").then_some(brace)
}
