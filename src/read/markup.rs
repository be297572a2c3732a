//! Markup as plain text. HTML and LaTeX tables get a line for each row and delimiters between
//! cells. The colours of a terminal and the dates of a log go, `12.0` becomes `12`, and a chess
//! position becomes the knight's square.
//!
//! Each piece of markup is overwritten by as many bytes, so that places in the text stay true.

use std::borrow::Cow;
use std::iter::repeat_n;

use itertools::Itertools;

use super::token::{UNSEEN, digits, leading};

/// Stands for the edge of a table: a line of prose, which keeps two tables apart.
const EDGE: &str = "\nend\n";

/// The length of the markup at the front of a text, if there is any, and what stands for it.
type Replacement = Option<(usize, &'static str)>;

pub(super) fn without_markup(text: &str) -> Cow<'_, str> {
    let has = |any: &[&str]| any.iter().any(|markup| text.contains(markup));
    let (mut plain, mut is_inside) = (Cow::Borrowed(text), false);
    if has(&["<"]) && has(&["<td", "<TD", "<br", "<BR", "</pre", "</PRE", "</p>", "</b>", "</li>"])
    {
        plain = rewrite(plain, |_, rest| html(rest, &mut is_inside));
    } else if has(&["&"]) && has(&["\\\\", "\\cr"]) {
        plain = rewrite(plain, |_, rest| latex(rest, &mut is_inside));
    }
    if has(&["\x1b"]) { rewrite(plain, |_, rest| Some((colour(rest)?, ""))) } else { plain }
}

/// A text whose digits are only squares and steps. In a map they could be cells.
pub(super) fn with_plain_numbers(text: Cow<'_, str>) -> Cow<'_, str> {
    if !['.', ':', '-', '/', '+'].iter().any(|&mark| text.contains(mark)) {
        return text;
    }
    rewrite(text, |before, rest| match rest.as_bytes()[0] {
        b'0'..=b'9' if before.is_ascii_alphanumeric() || before == b'.' => None,
        b'0'..=b'9' => date(before, rest).or_else(|| whole_number(rest)),
        b'[' => knight_of_fen(rest),
        _ => None,
    })
}

/// `replace` sees each ASCII byte's text, with the byte before it.
fn rewrite<T: AsRef<str>>(
    text: Cow<'_, str>,
    mut replace: impl FnMut(u8, &str) -> Option<(usize, T)>,
) -> Cow<'_, str> {
    let mut plain = String::new();
    for (at, byte) in text.bytes().enumerate() {
        let before = text.as_bytes().get(at.wrapping_sub(1)).copied().unwrap_or(b'\n');
        if at >= plain.len()
            && byte.is_ascii()
            && let Some((length, new)) = replace(before, &text[at..])
        {
            let new = Some(new.as_ref()).filter(|new| new.len() <= length).unwrap_or_default();
            plain.push_str(&text[plain.len()..at]);
            plain.extend(new.chars().chain(repeat_n(UNSEEN, length - new.len())));
        }
    }
    if plain.is_empty() { text } else { [&plain, &text[plain.len()..]].concat().into() }
}

/// The length of a terminal's code.
fn colour(rest: &str) -> Option<usize> {
    let code = rest.strip_prefix("\x1b[")?;
    let numbers = leading(code, |next| next.is_ascii_digit() || next == ';').len();
    code[numbers..].starts_with(|end: char| end.is_ascii_alphabetic()).then_some(numbers + 3)
}

/// A date or a time of day, as nothing. Each 0 of a pattern is any digit.
fn date(before: u8, rest: &str) -> Option<(usize, String)> {
    const FIRST: [&str; 6] =
        ["0000-00-00", "0000/00/00", "00/00/0000", "00.00.0000", "00:00:00", "0:00:00"];
    const THEN: [&str; 11] = [
        "T00:00", " 00:00", ":00", ".000000", ".000", ",000", "Z", "+00:00", " AM", " PM", " 2000",
    ];
    let take = |at: usize, pattern: &str| {
        let bytes = rest.as_bytes().get(at..at + pattern.len())?;
        let fits = |(due, byte): (u8, &u8)| *byte == due || due == b'0' && byte.is_ascii_digit();
        pattern.bytes().zip(bytes).all(fits).then_some(at + pattern.len())
    };
    let first = FIRST.into_iter().find_map(|pattern| take(0, pattern))?;
    // More numbers, set apart in the same way, make it a list or a row.
    let goes_on = b"-/:".contains(&before)
        || ["-0", "/0", ":0"].iter().any(|more| take(first, more).is_some());
    let length = THEN.into_iter().fold(first, |at, pattern| take(at, pattern).unwrap_or(at));
    (!goes_on).then_some((length, String::new()))
}

/// A whole number as numerical programs save it, like `12.0` or `1.200e+01`, in the same width.
fn whole_number(rest: &str) -> Option<(usize, String)> {
    let part = |at: usize, mark: &str| {
        let tail = rest.get(at..at + mark.len()).filter(|own| own.eq_ignore_ascii_case(mark));
        let length = tail.map_or(0, |_| digits(&rest[at + mark.len()..]).len());
        if length > 0 { at + mark.len() + length } else { at }
    };
    let length =
        Some(part(part(digits(rest).len(), "."), "e+")).filter(|&all| all > digits(rest).len())?;
    let real =
        rest[..length].parse::<f64>().ok().filter(|real| real.fract() == 0.0 && length < 64)?;
    Some((length, format!("{:<length$}", real as u32)))
}

/// A PGN tag like `[FEN "8/8/8/8/8/8/8/1N6 w - - 0 1"]`, as the square of its one knight.
fn knight_of_fen(rest: &str) -> Option<(usize, String)> {
    let position =
        leading(rest.strip_prefix("[FEN \"")?, |next| next.is_alphanumeric() || next == '/');
    let (before, after) = position.split(['N', 'n']).collect_tuple()?;
    let col: u32 =
        before.rsplit('/').next()?.chars().map(|piece| piece.to_digit(10).unwrap_or(1)).sum();
    let square = format!("{}{}", ('a'..='z').nth(col as usize)?, after.split('/').count());
    Some((through(rest, "]"), square))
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
                "/tr" => "|",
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
            Some((1, ";"))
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
