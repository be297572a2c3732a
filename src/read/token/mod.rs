//! Text as names, numbers, words and signs, each with the punctuation that comes before it.

mod scanner;

pub(super) use scanner::tokens;

use super::Problem;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
    /// Like `f3`. The column of `Nf3` is `nf`, and its column `after_piece` is `f`.
    Name {
        col: u16,
        after_piece: Option<u8>,
        rank: u16,
    },
    Number(i32),
    /// A single letter, from 0.
    Letter(u8),
    Word,
    /// A word that recurs from step to step, like `row`.
    Label,
    Sign(Sign),
}

impl Item {
    /// The letter that is also a cross.
    pub(super) const X: Self = Self::Letter(b'x' - b'a');
}

/// Something that stands alone: a square without a number in a grid, and punctuation in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Dots,
    Hashes,
    /// Dashes or underscores.
    Dashes,
    /// Like `xx`, `*`, `■` or `null`.
    Cross,
    /// Like `♞`.
    Piece,
    /// A question mark, which no list may skip.
    Query,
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
    /// Whether columns with these keys hold squares: both axes, or a step and its square.
    pub(super) fn give_squares(keys: &[Option<Self>]) -> bool {
        let has = |wanted: &[Self; 2]| wanted.iter().all(|&key| keys.contains(&Some(key)));
        [[Self::Row, Self::Col], [Self::X, Self::Y], [Self::Step, Self::Square]].iter().any(has)
    }

    pub(super) fn of(word: &str) -> Option<Self> {
        const WORDS: [(Key, &[&str]); 6] = [
            (Key::Step, &["step", "move", "n", "no", "num", "number", "order", "visit", "turn"]),
            (Key::Square, &["square", "sq", "cell", "position", "pos", "name", "to"]),
            (Key::Row, &["row", "r", "i", "line"]),
            (Key::Col, &["col", "column", "c", "j"]),
            (Key::X, &["x"]),
            (Key::Y, &["y"]),
        ];
        let has = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        WORDS.iter().find(|(_, words)| has(words)).map(|&(key, _)| key)
    }
}

/// The kinds of punctuation, and of dropped text, between two tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Gap(u16);

impl Gap {
    pub(super) const LINE: Self = Self(1);
    pub(super) const COMMA: Self = Self(1 << 1);
    pub(super) const BRACKET: Self = Self(1 << 2);
    pub(super) const ARROW: Self = Self(1 << 3);
    /// A dash, a colon or a row of dots: any could mean "up to".
    pub(super) const RANGE: Self = Self(1 << 4);
    /// A semicolon, slash or bar.
    pub(super) const BREAK: Self = Self(1 << 5);
    /// A colon or an equals sign.
    pub(super) const COLON: Self = Self(1 << 6);
    /// Nothing but a dot between two numbers.
    pub(super) const POINT: Self = Self(1 << 7);
    /// An empty line or a rule.
    pub(super) const BLANK: Self = Self(1 << 8);
    /// Prose, on lines of its own or as a caption.
    pub(super) const TITLE: Self = Self(1 << 9);
    /// Words on this token's line, which may therefore be prose itself.
    pub(super) const CAPTION: Self = Self(1 << 10);

    pub(super) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether any kind in `kinds` is here.
    pub(super) const fn has(self, kinds: Self) -> bool {
        self.0 & kinds.0 != 0
    }

    fn of(symbol: char) -> Self {
        match symbol {
            '\n' | '\r' => Self::LINE,
            ',' => Self::COMMA,
            '(' | ')' | '[' | ']' | '{' | '}' | '【' | '】' => Self::BRACKET,
            '>' | '←'..='⇿' | '➔'..='➾' | '⟰'..='⟿' | '⬅'..='⬍' => Self::ARROW,
            '-' | '~' | '.' | '…' => Self::RANGE,
            ':' => Self::RANGE.or(Self::COLON),
            '=' => Self::COLON,
            ';' | '/' | '|' => Self::BREAK,
            _ => Self::default(),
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

    pub(super) fn is_data(&self) -> bool {
        matches!(self.item, Item::Name { .. } | Item::Number(_))
    }

    pub(super) fn is_sign(&self) -> bool {
        matches!(self.item, Item::Sign(_))
    }

    /// Whether it is one of the usual ways to leave a square without a number.
    pub(super) fn is_blank(&self) -> bool {
        matches!(
            self.item,
            Item::Number(-1..=0) | Item::Sign(Sign::Dots | Sign::Dashes | Sign::Query)
        )
    }

    pub(super) fn problem(self, message: impl Into<String>) -> Problem {
        Problem::new(message).at(self.at as usize)
    }

    /// A problem that quotes the token, then says `what` of it.
    pub(super) fn is(self, text: &str, what: &str) -> Problem {
        let mut rest = text[self.at as usize..].chars();
        let first = rest.next();
        let word = rest.take_while(|&symbol| symbol.is_alphanumeric()).take(20);
        match first.into_iter().chain(word).collect::<String>() {
            word if word.starts_with('\u{fffd}') => self.problem("this is not UTF-8 or UTF-16"),
            word => self.problem(format!("`{word}` is {what}")),
        }
    }
}

/// The runs of tokens between gaps of these kinds.
pub(super) fn split(
    tokens: &[Token],
    at: Gap,
) -> impl DoubleEndedIterator<Item = &[Token]> + Clone {
    tokens.chunk_by(move |_, next| !next.gap.has(at))
}

/// The tokens to `keep`, each with the punctuation of those dropped before it.
pub(super) fn only(tokens: &[Token], keep: impl Fn(&Token) -> bool) -> Vec<Token> {
    let (mut kept, mut gap) = (Vec::with_capacity(tokens.len()), Gap::default());
    for token in tokens {
        gap = gap.or(token.gap);
        if keep(token) {
            kept.push(Token { gap: std::mem::take(&mut gap), ..*token });
        }
    }
    kept
}

/// The ASCII character that a full-width or typographic one stands for.
pub(super) fn plain(symbol: char) -> char {
    match symbol {
        '\0'..='\x7f' => symbol,
        '！'..='～' => char::from((symbol as u32 - '！' as u32) as u8 + b'!'),
        '、' => ',',
        '。' | '·' | '・' => '.',
        '‐'..='―' | '−' => '-',
        '│' | '┃' | '║' => '|',
        '\u{feff}' | '\u{200b}' | '\u{a0}' | '\u{3000}' => ' ',
        _ => symbol,
    }
}

/// A number too large for any board stays so.
pub(super) fn narrow(value: impl TryInto<u16>) -> u16 {
    value.try_into().unwrap_or(u16::MAX)
}
