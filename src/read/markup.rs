//! HTML and LaTeX tables as plain text, with a line for each row and a bar between cells.
//!
//! Each piece of markup is overwritten by as many bytes, so that places in the text stay true.

use std::borrow::Cow;
use std::iter::repeat_n;

/// Stands for the edge of a table: a line of prose, which keeps two tables apart.
const EDGE: &str = "\nend\n";

/// The length of the markup at the front of a text, if there is any, and what stands for it.
type Replacement = Option<(usize, &'static str)>;

pub(super) fn without_markup(text: &str) -> Cow<'_, str> {
    let has = |any: &[&str]| any.iter().any(|markup| text.contains(markup));
    if has(&["<td", "<TD", "<br", "<BR", "<pre", "<PRE"]) {
        let mut is_in_table = false;
        Cow::Owned(rewrite(text, |rest| html(rest, &mut is_in_table)))
    } else if has(&["\\\\", "\\cr"]) && has(&["&"]) {
        let mut is_in_row = false;
        Cow::Owned(rewrite(text, |rest| latex(rest, &mut is_in_row)))
    } else {
        Cow::Borrowed(text)
    }
}

fn rewrite(text: &str, mut replace: impl FnMut(&str) -> Replacement) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some(symbol) = text[plain.len()..].chars().next() {
        match replace(&text[plain.len()..]) {
            Some((length, new)) => {
                let new = if new.len() <= length { new } else { "" };
                plain.extend(new.chars().chain(repeat_n(' ', length - new.len())));
            }
            None => plain.push(symbol),
        }
    }
    plain
}

fn leading(text: &str, wanted: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|symbol| !wanted(symbol)).unwrap_or(text.len())]
}

/// The length of `text` up to and with `ending`, or all of it.
fn through(text: &str, ending: &str) -> usize {
    text.find(ending).map_or(text.len(), |at| at + ending.len())
}

fn html(rest: &str, is_in_table: &mut bool) -> Replacement {
    match rest.as_bytes() {
        [b'\n' | b'\r', ..] if *is_in_table => Some((1, "")),
        [b'<', b'!', b'-', b'-', ..] => Some((through(rest, "-->"), "")),
        [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'!', ..] => {
            let name = leading(&rest[1..], |next| next.is_ascii_alphanumeric() || next == '/');
            let name = name.trim_end_matches('/').to_ascii_lowercase();
            *is_in_table = name == "tr" || *is_in_table && name != "/table";
            let new = match name.as_str() {
                "style" | "script" => return Some((rest.find("</").unwrap_or(rest.len()), "")),
                "td" | "th" => "|",
                "table" | "/table" | "/caption" => EDGE,
                "tr" => "\n",
                "br" | "p" | "/p" | "pre" | "/pre" | "li" | "/title" if !*is_in_table => "\n",
                _ => "",
            };
            Some((through(rest, ">"), new))
        }
        [b'&', ..] => {
            let name = leading(&rest[1..], |next| next.is_ascii_alphanumeric() || next == '#');
            let new = match name {
                "ndash" | "mdash" | "minus" => "-",
                "gt" | "rarr" => ">",
                "middot" => ".",
                "#9816" | "#9822" => "♞",
                _ => "",
            };
            rest[1 + name.len()..].starts_with(';').then_some((name.len() + 2, new))
        }
        _ => None,
    }
}

/// A row ends at `\\`, or at the end of a line that has no cells.
fn latex(rest: &str, is_in_row: &mut bool) -> Replacement {
    match rest.as_bytes() {
        [b'&', ..] => {
            *is_in_row = true;
            Some((1, "|"))
        }
        [b'\n' | b'\r', ..] if *is_in_row => Some((1, "")),
        [b'{' | b'}' | b'$' | b'~', ..] => Some((1, "")),
        [b'%', ..] => Some((leading(rest, |next| !matches!(next, '\n' | '\r')).len(), "")),
        [b'\\', b'\\', ..] => {
            *is_in_row = false;
            Some((2 + arguments(&rest[2..], 0), "\n"))
        }
        [b'\\', ..] => {
            let name = leading(&rest[1..], |next| next.is_ascii_alphabetic());
            // The arguments that hold no cell's content.
            let (hidden, new) = match name {
                "begin" => (2, EDGE),
                "end" => (1, EDGE),
                "cr" => (0, "\n"),
                "multicolumn" => (2, ""),
                "cline" | "cellcolor" | "rowcolor" | "color" | "textcolor" | "phantom" => (1, ""),
                "times" | "blacksquare" => (0, "*"),
                "cdot" => (0, "."),
                _ => (0, ""),
            };
            *is_in_row &= !new.contains('\n');
            Some((1 + name.len() + arguments(&rest[1 + name.len()..], hidden), new))
        }
        _ => None,
    }
}

/// The length of `count` arguments in braces, and of the options in brackets among them.
fn arguments(text: &str, mut count: usize) -> usize {
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'[' => depth += 1,
            b'{' if depth > 0 || count > 0 => {
                count -= usize::from(depth == 0);
                depth += 1;
            }
            b'}' | b']' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ => return at,
        }
    }
    text.len()
}
