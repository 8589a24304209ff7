//! The head of a declaration on one line, for outlines.

use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::lexer::{Dialect, LexemeKind, Lexer};
use super::node_context::Declaration;

const MAX_CHARS: usize = 160;
/// How much of a head is read. It leaves room for indentation and comments.
const MAX_SOURCE_BYTES: usize = 8 * 1024;
const DECORATOR_KINDS: [&str; 5] = [
    "decorator",
    "annotation",
    "marker_annotation",
    "attribute_item",
    "attribute_list",
];

/// The signature of a declaration whose whole range is `node`.
pub fn of_declaration(
    node: Node,
    declaration: &Declaration,
    text: &[u8],
    dialect: Dialect,
) -> String {
    let head = node.start_byte()..declaration.head_end.unwrap_or(node.end_byte());
    let code = without_comments(
        &without_decorators(node, head.clone(), text, dialect),
        dialect,
    );
    let is_value = declaration.head_end.is_none() && !super::is_callable(declaration.kind);
    let signature = one_line(if is_value {
        before_long_value(&code)
    } else {
        &code
    });
    if declaration.name_end > head.end {
        // The name follows the body, as in `typedef struct { … } point`.
        return format!("{signature} … {}", declaration.name);
    }
    signature
}

/// Joins the lines of `code`, drops what only leads to the body, and cuts it to length.
pub fn one_line(code: &[u8]) -> String {
    let mut joined = String::new();
    let code = code[..code.len().min(MAX_SOURCE_BYTES)].to_str_lossy();
    for line in code.lines() {
        if joined.len() > MAX_CHARS * char::MAX_LEN_UTF8 {
            break;
        }
        for (index, word) in line.split_whitespace().enumerate() {
            let starts_line = index == 0;
            if starts_line && word.starts_with([')', ']']) {
                joined.truncate(joined.trim_end_matches(',').len());
            } else if !(joined.is_empty() || starts_line && joined.ends_with(['(', '['])) {
                joined.push(' ');
            }
            joined.push_str(word);
        }
    }
    let head = joined.trim_end_matches([' ', '{', ':', ';', ',', '=']);
    match head.char_indices().nth(MAX_CHARS) {
        Some((cut, _)) => format!("{}…", head[..cut].trim_end()),
        None => head.to_owned(),
    }
}

/// The start of `head`, with its decorators left out.
fn without_decorators(node: Node, head: Range<usize>, text: &[u8], dialect: Dialect) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut at = head.start;
    let limit = |at: usize, kept: &[u8]| head.end.min(at + MAX_SOURCE_BYTES - kept.len());
    let sign = match dialect {
        Dialect::CSharp => b'[',
        Dialect::Php | Dialect::Rust => b'#',
        _ => b'@',
    };
    if text[at..limit(at, &kept)].contains(&sign) {
        let mut cursor = node.walk();
        'nodes: while cursor.node().start_byte() < limit(at, &kept) {
            let node = cursor.node();
            // Swift's decorators have the kind that Python gives to `a.b`.
            let is_attribute =
                node.kind() == "attribute" && text[node.byte_range()].starts_with(b"@");
            if is_attribute || DECORATOR_KINDS.contains(&node.kind()) {
                kept.extend_from_slice(&text[at..node.start_byte()]);
                let after = &text[node.end_byte()..];
                let spaces = after.iter().take_while(|&&byte| byte == b' ').count();
                at = head
                    .end
                    .min(node.end_byte() + spaces)
                    .max(node.start_byte());
            } else if cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    break 'nodes;
                }
            }
        }
    }
    kept.extend_from_slice(&text[at..limit(at, &kept)]);
    kept
}

fn without_comments(code: &[u8], dialect: Dialect) -> Vec<u8> {
    if code.find_byteset("/#-").is_none() {
        return code.to_vec();
    }
    let mut kept = Vec::new();
    let mut at = 0;
    for comment in
        Lexer::for_code(code, dialect).filter(|lexeme| lexeme.kind == LexemeKind::Comment)
    {
        kept.extend_from_slice(&code[at..comment.start]);
        // As a line break, it leaves no space next to a bracket.
        kept.push(b'\n');
        at = comment.range().end;
    }
    kept.extend_from_slice(&code[at..]);
    kept
}

/// Cuts a constant, a macro or an alias where its value opens and goes on over more lines.
fn before_long_value(code: &[u8]) -> &[u8] {
    let mut line_start = 0;
    for line in code.lines_with_terminator() {
        let content = line.trim_ascii_end();
        let before_openers = content.trim_end_with(|last| "{[(\\".contains(last));
        if before_openers.len() < content.len() {
            return &code[..line_start + before_openers.len()];
        }
        line_start += line.len();
    }
    code
}
