//! Text as names, numbers and words, each with the punctuation that comes before it.

use crate::board::Board;

use super::ReadError;

/// A label and a pair for each square of the largest board, and room for titles.
const MOST_TOKENS: usize = 3 * (Board::MAX_SIDE as usize + 10).pow(2);

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) item: Item,
    pub(super) gap: Gap,
    /// Its first byte.
    pub(super) at: u32,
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
    /// Like `6 x 6`.
    Size(u16, u16),
    /// A single letter, from 0.
    Letter(u8),
    Word,
    Dots,
    Hashes,
}

/// The kinds of punctuation between two tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Gap(u8);

impl Gap {
    pub(super) const LINE: Self = Self(1);
    pub(super) const COMMA: Self = Self(2);
    pub(super) const BRACKET: Self = Self(4);
    pub(super) const ARROW: Self = Self(8);
    /// A dash, a colon or a row of dots: any could mean "up to".
    pub(super) const RANGE: Self = Self(16);
    /// A semicolon, slash or bar.
    pub(super) const BREAK: Self = Self(32);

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
            '-' | ':' | '~' | '.' | '…' => Self::RANGE,
            ';' | '/' | '|' => Self::BREAK,
            _ => Self::default(),
        }
    }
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
        '\u{feff}' | '\u{200b}' => ' ',
        _ => symbol,
    }
}

pub(super) fn tokens(text: &str) -> Result<Vec<Token>, ReadError> {
    let mut cursor = Cursor { text, at: 0 };
    let mut tokens = Vec::with_capacity(text.len().min(1 << 10) / 2);
    // Whether the last character ended a name, a number or a bracket. A dash or a dot there is
    // punctuation; elsewhere it may be a sign, or a square not reached.
    let (mut gap, mut is_attached) = (Gap::default(), false);
    while let Some(symbol) = cursor.peek() {
        let at = cursor.at;
        if tokens.len() > MOST_TOKENS {
            let limit = Board::MAX_SIDE;
            return Err(ReadError::new(
                text,
                at,
                format!("more than a {limit}x{limit} board holds"),
            ));
        }
        let item = match symbol {
            'a'..='z' | 'A'..='Z' => cursor.name_or_word(),
            '0'..='9' => Some(cursor.number_or_size()),
            '-' if !is_attached && cursor.take_sign() => Some(Item::Number(-cursor.digits())),
            '.' if !is_attached => cursor.take_all(|next| next == '.').then_some(Item::Dots),
            '#' => cursor.take_all(|next| next == '#').then_some(Item::Hashes),
            '\x1b' if cursor.take_colour() => continue,
            _ if is_foreign(symbol) => cursor.take_all(is_foreign).then_some(Item::Word),
            _ if symbol.is_control() && !symbol.is_whitespace() && symbol != '\x1a' => {
                return Err(ReadError::new(text, at, "a control character: this is not text"));
            }
            _ => {
                cursor.take(|_| true);
                gap = gap.or(Gap::of(symbol));
                is_attached = matches!(symbol, ')' | ']' | '-') || is_attached && symbol == '.';
                continue;
            }
        };
        match item {
            Some(item) => tokens.push(Token { item, gap: std::mem::take(&mut gap), at: at as u32 }),
            None => gap = gap.or(Gap::RANGE),
        }
        is_attached = !matches!(item, Some(Item::Hashes | Item::Dots));
    }
    Ok(tokens)
}

/// Whether a symbol means something that no square does, so that it must not pass as a separator.
fn is_foreign(symbol: char) -> bool {
    matches!(symbol, '?' | '\u{fffd}') || !symbol.is_ascii() && symbol.is_alphanumeric()
}

impl Token {
    pub(super) fn error(self, text: &str, message: impl Into<String>) -> ReadError {
        ReadError::new(text, self.at as usize, message)
    }

    /// An error that quotes the token, then says `what` of it.
    pub(super) fn is(self, text: &str, what: &str) -> ReadError {
        let mut rest = text[self.at as usize..].chars();
        let first = rest.next();
        let word = rest.take_while(|&symbol| symbol.is_alphanumeric()).take(20);
        match first.into_iter().chain(word).collect::<String>() {
            word if word.starts_with('\u{fffd}') => self.error(text, "this is not UTF-8 or UTF-16"),
            word => self.error(text, format!("`{word}` is {what}")),
        }
    }
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl Cursor<'_> {
    #[inline]
    fn peek(&self) -> Option<char> {
        Self::take(&mut self.clone(), |_| true)
    }

    #[inline]
    fn take(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let (symbol, length) = match *self.text.as_bytes().get(self.at)? {
            byte @ 0..128 => (char::from(byte), 1),
            _ => self.text[self.at..].chars().next().map(|raw| (plain(raw), raw.len_utf8()))?,
        };
        wanted(symbol).then(|| self.at += length).map(|()| symbol)
    }

    fn take_all(&mut self, wanted: impl Fn(char) -> bool) -> bool {
        let start = self.at;
        while self.take(&wanted).is_some() {}
        self.at > start
    }

    fn is_at_digit(&self) -> bool {
        self.peek().is_some_and(|next| next.is_ascii_digit())
    }

    /// Takes what `pattern` does, but only if it says yes.
    fn attempt(&mut self, pattern: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut ahead = *self;
        pattern(&mut ahead).then(|| *self = ahead).is_some()
    }

    /// Takes a terminal's colour code.
    fn take_colour(&mut self) -> bool {
        self.attempt(|ahead| {
            ahead.take(|_| true).and(ahead.take(|next| next == '[')).is_some() && {
                ahead.take_all(|next| next.is_ascii_digit() || next == ';');
                ahead.take(|next| next == 'm').is_some()
            }
        })
    }

    fn take_sign(&mut self) -> bool {
        self.attempt(|ahead| ahead.take(|next| next == '-').is_some() && ahead.is_at_digit())
    }

    #[inline]
    fn digits(&mut self) -> i32 {
        let mut value: i32 = 0;
        while let Some(digit) = self.take(|next| next.is_ascii_digit()) {
            value = value.saturating_mul(10).saturating_add(i32::from(digit as u8 - b'0'));
        }
        value
    }

    fn number_or_size(&mut self) -> Item {
        let value = self.digits();
        let is_size = self.attempt(|ahead| {
            let is_spaced = ahead.take_all(|next| next == ' ');
            ahead.take(|next| matches!(next, 'x' | 'X' | '×' | '✕' | '*')).is_some()
                && (ahead.take_all(|next| next == ' ') || !is_spaced)
                && ahead.is_at_digit()
        });
        if is_size {
            return Item::Size(narrow(value), narrow(self.digits()));
        }
        // Programs print whole numbers as `12.0`.
        self.attempt(|ahead| {
            ahead.take(|next| next == '.').is_some() && ahead.is_at_digit() && ahead.digits() == 0
        });
        Item::Number(value)
    }

    /// Gives nothing for a word that only joins two squares.
    #[inline]
    fn name_or_word(&mut self) -> Option<Item> {
        let (mut letters, mut count, mut column) = ([0_u8; 4], 0, 0_i32);
        while let Some(letter) = self.take(|next| next.is_ascii_alphabetic()) {
            letters[count.min(3)] = letter as u8;
            let letter = (letter as u8).to_ascii_lowercase();
            count += 1;
            column = column.saturating_mul(26).saturating_add(i32::from(letter - b'a') + 1);
        }
        // Other languages have other capitals for the knight, as in `Sf3`.
        if let ([b'A'..=b'Z', b'a'..=b'z', ..], 2, true) = (letters, count, self.is_at_digit()) {
            letters[0] = b'n';
        }
        letters.make_ascii_lowercase();
        let (letters, col) = (letters.get(..count).unwrap_or_default(), narrow(column - 1));
        let after_piece = match letters {
            [b'n', letter] | [b'n', b'x', letter] => Some(letter - b'a'),
            _ => None,
        };
        match (letters, self.is_at_digit()) {
            (b"to" | b"then", false) => None,
            ([letter], false) => Some(Item::Letter(letter - b'a')),
            (_, true) if col < Board::MAX_SIDE || after_piece.is_some() => {
                Some(Item::Name { col, after_piece, rank: narrow(self.digits()) })
            }
            _ => {
                self.digits();
                Some(Item::Word)
            }
        }
    }
}

/// A number too large for any board stays so.
pub(super) fn narrow(value: i32) -> u16 {
    u16::try_from(value).unwrap_or(u16::MAX)
}
