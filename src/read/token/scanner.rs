//! Cutting text into tokens.

use super::{Gap, Item, Sign, Token, narrow, plain};
use crate::board::Board;
use crate::read::{Problem, Setting};

/// A label and a pair for each square of the largest board, and room for titles.
const MOST_TOKENS: usize = 3 * (Board::MAX_SIDE as usize + 10).pow(2);

pub(in crate::read) fn tokens(text: &str) -> Result<Vec<Token>, Problem> {
    if u32::try_from(text.len()).is_err() {
        return Err(Problem::new("the text is longer than 4 GiB"));
    }
    let mut cursor = Cursor { text, at: 0 };
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len().min(1 << 10) / 2);
    // Whether the last character ended a name, a number or a bracket. A dash or a dot there is
    // punctuation; elsewhere it may be a minus, or a square without a number.
    let (mut gap, mut is_attached) = (Gap::default(), false);
    while let Some(symbol) = cursor.peek() {
        let at = cursor.at;
        if tokens.len() > MOST_TOKENS {
            let message = format!("more than a {0}x{0} board holds", Board::MAX_SIDE);
            return Err(Problem::new(message).at(at).decided_by(Setting::EachLine));
        }
        let item = match symbol {
            'a'..='z' | 'A'..='Z' => cursor.name_or_word(),
            '0'..='9' => Some(cursor.number_or_word()),
            '-' if !is_attached && cursor.take_minus() => Some(Item::Number(-cursor.number())),
            '#' => cursor.take_all(|next| next == '#').then_some(Item::Sign(Sign::Hashes)),
            '?' => cursor.take_all(|next| next == '?').then_some(Item::Sign(Sign::Query)),
            '\x1b' if cursor.take_colour() => continue,
            _ if is_foreign(symbol) => cursor.take_all(is_foreign).then_some(Item::Word),
            _ if symbol.is_control() && !symbol.is_whitespace() && symbol != '\x1a' => {
                return Err(Problem::new("a control character: this is not text").at(at));
            }
            _ => match sign(symbol) {
                Some(sign) if !is_attached && cursor.take_alone(symbol) => Some(Item::Sign(sign)),
                sign => {
                    gap = gap.or(cursor.punctuation(symbol, gap));
                    is_attached = matches!(symbol, ')' | ']') || is_attached && sign.is_some();
                    continue;
                }
            },
        };
        let Some(item) = item else {
            gap = gap.or(Gap::RANGE);
            continue;
        };
        let len = (cursor.at - at).min(u8::MAX.into()) as u8;
        let mut token =
            Token { item, gap: std::mem::take(&mut gap), key: None, at: at as u32, len };
        if token.gap == Gap::RANGE && tokens.last().is_some_and(|last| is_point(text, last, &token))
        {
            token.gap = token.gap.or(Gap::POINT);
        }
        is_attached = !token.is_sign();
        tokens.push(token);
    }
    drop_zero_fractions(&mut tokens);
    Ok(tokens)
}

fn is_point(text: &str, whole: &Token, fraction: &Token) -> bool {
    [whole, fraction].iter().all(|token| matches!(token.item, Item::Number(_)))
        && text.get(whole.end()..fraction.at as usize) == Some(".")
}

/// Programs print whole numbers as `12.0`. But among pairs like `2.1`, the 0 of `4.0` is a column.
fn drop_zero_fractions(tokens: &mut Vec<Token>) {
    let is_zero = |token: &Token| token.gap.has(Gap::POINT) && token.item == Item::Number(0);
    let fractions = tokens.iter().filter(|token| token.gap.has(Gap::POINT)).count();
    if fractions > 0 && 2 * tokens.iter().filter(|token| is_zero(token)).count() >= fractions {
        tokens.retain(|token| !is_zero(token));
    }
}

fn sign(symbol: char) -> Option<Sign> {
    match symbol {
        '.' => Some(Sign::Dots),
        '-' | '_' => Some(Sign::Dashes),
        '*' | '×' | '✕' | '✗' | '▀'..='▓' | '■' | '□' | '⬛' | '⬜' => {
            Some(Sign::Cross)
        }
        '@' | '♔'..='♟' => Some(Sign::Piece),
        _ => None,
    }
}

/// Whether a symbol means something that no square does, so that it must not pass as a separator.
fn is_foreign(symbol: char) -> bool {
    symbol == '\u{fffd}' || !symbol.is_ascii() && symbol.is_alphanumeric()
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

    fn take_one(&mut self, wanted: char) -> bool {
        self.take(|next| next == wanted).is_some()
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

    /// Takes the next `symbol`, which comes after the punctuation `before`.
    #[inline]
    fn punctuation(&mut self, symbol: char, before: Gap) -> Gap {
        self.take_one(symbol);
        match symbol {
            '\n' | '\r' => {
                self.take(|next| (symbol, next) == ('\r', '\n'));
                if before.has(Gap::LINE) { Gap::BLANK } else { Gap::LINE }
            }
            // A run that is no sign is taken whole, so that no part of it becomes a minus.
            _ if sign(symbol).is_some() => {
                self.take_all(|next| next == symbol);
                Gap::of(symbol)
            }
            _ => Gap::of(symbol),
        }
    }

    /// Takes a run of `symbol`, unless it leads into something, as in `->`, `*1` or `♘f3`.
    fn take_alone(&mut self, symbol: char) -> bool {
        self.attempt(|ahead| {
            ahead.take_all(|next| next == symbol)
                && !ahead.peek().is_some_and(|next| next.is_alphanumeric() || next == '>')
        })
    }

    /// Takes a terminal's colour code.
    fn take_colour(&mut self) -> bool {
        self.attempt(|ahead| {
            ahead.take_one('\x1b') && ahead.take_one('[') && {
                ahead.take_all(|next| next.is_ascii_digit() || next == ';');
                ahead.take_one('m')
            }
        })
    }

    /// Takes the dash of `-1`, but not that of `-1-`, which marks a step.
    fn take_minus(&mut self) -> bool {
        self.attempt(|ahead| {
            ahead.take_one('-') && ahead.is_at_digit() && {
                let mut after = *ahead;
                after.digits();
                !after.take_one('-') || after.is_at_digit()
            }
        })
    }

    #[inline]
    fn digits(&mut self) -> i32 {
        let mut value: i32 = 0;
        while let Some(digit) = self.take(|next| next.is_ascii_digit()) {
            value = value.saturating_mul(10).saturating_add(i32::from(digit as u8 - b'0'));
        }
        value
    }

    /// Takes digits, or a whole number as numerical programs save it: `1.200e+01`.
    #[inline]
    fn number(&mut self) -> i32 {
        let (start, mut value) = (self.at, self.digits());
        if matches!(self.peek(), Some('.' | 'e' | 'E')) {
            self.attempt(|ahead| {
                let is_scientific = (!ahead.take_one('.')
                    || ahead.take_all(|d| d.is_ascii_digit()))
                    && ahead.take(|next| matches!(next, 'e' | 'E')).is_some()
                    && ahead.take_one('+')
                    && ahead.take_all(|next| next.is_ascii_digit());
                let real = is_scientific.then(|| ahead.text[start..ahead.at].parse::<f64>().ok());
                let whole = real.flatten().filter(|real| real.fract() == 0.0);
                whole.inspect(|&whole| value = whole as i32).is_some()
            });
        }
        value
    }

    /// `6x6`, `3ms` and `1st` are words, but `1Nf3` is a number and a name.
    #[inline]
    fn number_or_word(&mut self) -> Item {
        let value = self.number();
        let is_size = self.attempt(|ahead| {
            ahead.take(|next| matches!(next, 'x' | 'X' | '×' | '✕')).is_some()
                && ahead.take_all(|next| next.is_ascii_digit())
        });
        let has_unit = self.attempt(|ahead| {
            ahead.take_all(|next| next.is_ascii_alphabetic()) && !ahead.is_at_digit()
        });
        if is_size || has_unit { Item::Word } else { Item::Number(value) }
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
        // Other pieces, and other languages, have other capitals, as in `Kf3` and `Sf3`.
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
            (b"to" | b"then" | b"and", false) => None,
            ([letter], false) => Some(Item::Letter(letter - b'a')),
            (b"xx" | b"xxx" | b"nan" | b"na" | b"nil" | b"none" | b"null", false) => {
                Some(Item::Sign(Sign::Cross))
            }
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
