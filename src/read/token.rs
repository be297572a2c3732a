//! Text as names, numbers, words and signs, each with the punctuation that comes before it.

use std::borrow::Cow;

use bitflags::bitflags;

use super::problem::Problem;
use crate::board::Board;

/// A label and a pair for each square of the largest board, and room for titles.
pub(super) const MOST_TOKENS: usize = 3 * (Board::MAX_SIDE as usize + 10).pow(2);

/// What may set the fields of a line apart, with the least likely to mean anything else first.
pub(super) const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

/// What programs print for a cell that holds nothing.
pub(super) const NULLS: [&str; 5] = ["null", "none", "nil", "nan", "na"];

/// Stands in for a byte that takes no room on a screen, such as those of a colour code.
pub(super) const UNSEEN: char = '\x1a';

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) item: Item,
    pub(super) gap: Gap,
    /// What a word before it, or the header above it, calls it.
    pub(super) key: Option<Key>,
    /// Its first byte.
    pub(super) at: u32,
    /// Its bytes, or the first of very many.
    pub(super) len: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Item {
    /// Like `f3`. The column of `Nf3` is `nf`, and its column `after_piece` is `f`.
    Name {
        col: u16,
        after_piece: Option<u8>,
        rank: u16,
    },
    /// Any negative one is -1.
    Number(i32),
    /// A single letter, from 0.
    Letter(u8),
    Word,
    /// A word that recurs from step to step, like `row`.
    Label,
    /// A mark that stands alone: a cell in a grid, and punctuation in a list.
    Sign,
}

/// The part that a value has in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Step,
    Square,
    Row,
    Col,
    X,
    Y,
}

impl Key {
    pub(super) fn of(word: &str) -> Option<Self> {
        const WORDS: [(Key, &[&str]); 6] = [
            (Key::Step, &["step", "move", "n", "no", "num", "number", "order", "visit", "turn"]),
            (Key::Square, &["square", "sq", "cell", "position", "pos", "name"]),
            (Key::Row, &["row", "r", "i", "line"]),
            (Key::Col, &["col", "column", "c", "j"]),
            (Key::X, &["x"]),
            (Key::Y, &["y"]),
        ];
        let has = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        WORDS.iter().find(|(_, words)| has(words)).map(|&(key, _)| key)
    }

    /// Whether columns with these keys hold squares: both axes, or a step and its square.
    pub(super) fn give_squares(keys: &[Option<Self>]) -> bool {
        let has = |wanted: &[Self; 2]| wanted.iter().all(|&key| keys.contains(&Some(key)));
        [[Self::Row, Self::Col], [Self::X, Self::Y], [Self::Step, Self::Square]].iter().any(has)
    }
}

bitflags! {
    /// The kinds of punctuation between two tokens.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Gap: u8 {
        const LINE = 1;
        const COMMA = 1 << 1;
        const BRACKET = 1 << 2;
        const ARROW = 1 << 3;
        /// A dash, a colon or a row of dots: any could mean "up to".
        const RANGE = 1 << 4;
        /// A semicolon, slash or bar.
        const BREAK = 1 << 5;
        /// A colon or an equals sign.
        const COLON = 1 << 6;
    }
}

impl Gap {
    fn of(symbol: char) -> Self {
        match symbol {
            '\n' | '\r' => Self::LINE,
            ',' => Self::COMMA,
            '(' | ')' | '[' | ']' | '{' | '}' | '【' | '】' => Self::BRACKET,
            '>' | '←'..='⇿' | '➔'..='➾' | '⟰'..='⟿' | '⬅'..='⬍' => Self::ARROW,
            '-' | '~' | '.' | '…' => Self::RANGE,
            ':' => Self::RANGE | Self::COLON,
            '=' => Self::COLON,
            ';' | '/' | '|' => Self::BREAK,
            _ => Self::empty(),
        }
    }
}

impl Token {
    /// The byte after its last.
    pub(super) fn end(self) -> usize {
        self.at as usize + usize::from(self.len)
    }

    pub(super) fn text(self, text: &str) -> &str {
        text.get(self.at as usize..self.end()).unwrap_or_default()
    }

    /// Its value, if it is a number and not negative.
    pub(super) fn number(&self) -> Option<u32> {
        if let Item::Number(number) = self.item { number.try_into().ok() } else { None }
    }

    pub(super) fn is_name(&self) -> bool {
        matches!(self.item, Item::Name { .. })
    }

    pub(super) fn is_value(&self) -> bool {
        matches!(self.item, Item::Name { .. } | Item::Number(_))
    }

    pub(super) fn is_letter(&self) -> bool {
        matches!(self.item, Item::Letter(_))
    }

    pub(super) fn is_sign(&self) -> bool {
        self.item == Item::Sign
    }

    /// Whether any of these kinds of punctuation comes before it.
    pub(super) fn follows(&self, kinds: Gap) -> bool {
        self.gap.intersects(kinds)
    }

    /// A problem that quotes the token, then says `what` of it.
    pub(super) fn is(self, text: &str, what: &str) -> Problem {
        Problem::quoting(text, self.at as usize, what)
    }
}

/// The tokens to `keep`, each with the punctuation of those dropped before it.
pub(super) fn only(tokens: &[Token], keep: impl Fn(&Token) -> bool) -> impl Iterator<Item = Token> {
    let mut gap = Gap::empty();
    tokens.iter().filter_map(move |token| {
        gap |= token.gap;
        keep(token).then(|| Token { gap: std::mem::take(&mut gap), ..*token })
    })
}

/// The text with ASCII for each full-width or typographic character. Every reader begins here.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    let plain = |symbol: char| match symbol {
        '！'..='～' => char::from((symbol as u32 - '！' as u32) as u8 + b'!'),
        '、' => ',',
        '。' | '·' | '・' => '.',
        '‐'..='―' | '−' => '-',
        '‘'..='‟' => '\'',
        '│' | '┃' | '║' | '┆' | '┊' | '¦' => '|',
        '\u{a0}' | '\u{3000}' | '\u{feff}' | '\u{200b}' => ' ',
        _ => symbol,
    };
    if text.is_ascii() { text.into() } else { text.chars().map(plain).collect() }
}

/// Whether a symbol only ever stands between cells, and is never one itself.
#[inline]
pub(super) fn is_separator(symbol: char) -> bool {
    match symbol {
        '0'..='9' | 'a'..='z' | '.' => false,
        ' ' | UNSEEN | '"' | '\'' | '`' | '<' | '\\' | '%' | '!' | '─'..='╿' => true,
        _ => symbol.is_whitespace() || Gap::of(symbol).intersects(!Gap::RANGE),
    }
}

/// The front of a text, as far as its characters are `wanted`.
pub(super) fn leading(text: &str, wanted: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(wanted).len()]
}

/// A number too large for any board stays so.
pub(super) fn narrow(value: impl TryInto<u16>) -> u16 {
    value.try_into().unwrap_or(u16::MAX)
}

pub(super) fn too_many() -> Problem {
    let side = Board::MAX_SIDE;
    Problem::new(format!(
        "more than a {side}x{side} board holds: --each-line checks one tour a line"
    ))
}

pub(super) fn tokens(text: &str) -> Result<Vec<Token>, Problem> {
    let (mut tokens, mut at) = (Vec::with_capacity(text.len().min(1 << 10) / 2), 0);
    // Whether the last character ended a name, a number or a bracket. A dash or a dot there is
    // punctuation; elsewhere it may be a minus, or a cell without a number.
    let (mut gap, mut is_attached) = (Gap::empty(), false);
    while let Some(symbol) = text[at..].chars().next() {
        let rest = &text[at..];
        let (item, length) = match symbol {
            _ if tokens.len() > MOST_TOKENS || at > i32::MAX as usize => {
                return Err(too_many().at(at));
            }
            '0'..='9' => number_or_word(rest),
            _ if is_letter(symbol) => name_or_word(rest),
            '-' if !is_attached && !digits(&rest[1..]).is_empty() => {
                (Some(Item::Number(-1)), 1 + digits(&rest[1..]).len())
            }
            _ if is_separator(symbol) => (None, symbol.len_utf8()),
            _ if symbol.is_control() => return Err(Problem::not_text().at(at)),
            _ if is_script(symbol) => (Some(Item::Word), leading(rest, is_script).len()),
            _ => {
                let length = leading(rest, |next| next == symbol).len();
                // A run that leads into something, as in `->`, `*1` or `♘f3`, is no sign.
                let leads_on =
                    rest[length..].starts_with(|s: char| s.is_alphanumeric() || s == '>');
                ((!is_attached && !leads_on).then_some(Item::Sign), length)
            }
        };
        match item {
            Some(item) => {
                let (gap, len) = (std::mem::take(&mut gap), length.min(u8::MAX.into()) as u8);
                tokens.push(Token { item, gap, key: None, at: at as u32, len });
                is_attached = item != Item::Sign;
            }
            None if is_letter(symbol) => gap |= Gap::RANGE,
            None => {
                is_attached = matches!(symbol, ')' | ']') || is_attached && !is_separator(symbol)
            }
        }
        gap |= Gap::of(symbol);
        at += length;
    }
    Ok(tokens)
}

/// Whether a symbol is a letter of an alphabet, and so might name a column.
fn is_letter(symbol: char) -> bool {
    symbol.is_lowercase() || symbol.is_uppercase()
}

/// Whether a symbol is other writing, or a byte that was no text. Neither may pass as punctuation.
fn is_script(symbol: char) -> bool {
    symbol == '\u{fffd}' || !symbol.is_ascii() && symbol.is_alphanumeric() && !is_letter(symbol)
}

pub(super) fn digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// What a text opens with, and its length. `6x6` and `3ms` are words, but `1Nf3` opens with a number.
fn number_or_word(text: &str) -> (Option<Item>, usize) {
    let number = digits(text);
    let unit = leading(&text[number.len()..], |next| is_letter(next) || next == '×');
    let side = digits(&text[number.len() + unit.len()..]);
    match matches!(unit, "x" | "X" | "×") || !unit.is_empty() && side.is_empty() {
        true => (Some(Item::Word), number.len() + unit.len() + side.len()),
        false => (Some(Item::Number(number.parse().unwrap_or(i32::MAX))), number.len()),
    }
}

/// The same, with nothing for a word that only joins two squares. A letter of another alphabet
/// counts as `z`, so that it stays in its name, which a list then refuses.
fn name_or_word(text: &str) -> (Option<Item>, usize) {
    let word = leading(text, is_letter);
    let rank = digits(&text[word.len()..]);
    let place = |letter: char| {
        if letter.is_ascii() { letter.to_ascii_lowercase() as u8 - b'a' } else { 25 }
    };
    let col = word.chars().fold(0, |col: u16, letter| {
        col.saturating_mul(26).saturating_add(u16::from(place(letter)) + 1)
    }) - 1;
    // Other pieces, and other languages, have other capitals, as in `Kf3` and `Sf3`.
    let after_piece =
        word.chars().next_back().filter(|last| match &word[..word.len() - last.len_utf8()] {
            "n" | "N" | "nx" | "Nx" | "NX" => true,
            piece => {
                last.is_lowercase()
                    && piece.chars().count() == 1
                    && piece.starts_with(char::is_uppercase)
            }
        });
    let is_any = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    if !rank.is_empty() && (col < Board::MAX_SIDE || after_piece.is_some()) {
        let name = Item::Name {
            col,
            after_piece: after_piece.map(place),
            rank: rank.parse().unwrap_or(u16::MAX),
        };
        return (Some(name), word.len() + rank.len());
    }
    let item = match col {
        0..26 => Some(Item::Letter(col as u8)),
        _ if is_any(&["to", "then", "and"]) => None,
        _ if is_any(&NULLS) || is_any(&["xx", "xxx"]) => Some(Item::Sign),
        _ => Some(Item::Word),
    };
    (item, word.len())
}
