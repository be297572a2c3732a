//! A table with a header, such as `step,square,row,col`: its columns give their values keys.

use super::error::{line_around, line_start};
use super::prose::values;
use super::token::{Item, Key, Token, only, plain};

pub(super) const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

pub(super) struct Columns {
    /// Without one, blanks set the columns apart.
    delimiter: Option<char>,
    keys: Vec<Option<Key>>,
    has_rows: bool,
}

/// For each token of a line, the delimiters before it, and last those of the whole line.
/// Those in quotes are not counted.
pub(super) fn fields(text: &str, line: &[Token], delimiter: char) -> Vec<usize> {
    let first = line[0].at as usize;
    let (mut from, mut count, mut is_quoted) = (line_start(text, first), 0, false);
    let end = from + line_around(text, first).len();
    let count_to = |to: usize| {
        for symbol in text[std::mem::replace(&mut from, to)..to].chars().map(plain) {
            is_quoted ^= symbol == '"';
            count += usize::from(symbol == delimiter && !is_quoted);
        }
        count
    };
    line.iter().map(|token| token.at as usize).chain([end]).map(count_to).collect()
}

impl Columns {
    /// The columns of a line that names both axes, or a step and its square.
    pub(super) fn from_header(text: &str, line: &[Token]) -> Option<Self> {
        // The letters over a wide grid include `x` and `y`.
        if line.len() < 2 || values(line) > 0 || line[0].item == Item::Letter(0) {
            return None;
        }
        let mut keys: Vec<Option<Key>> = line.iter().map(|word| Key::of(word.text(text))).collect();
        let whole = line_around(text, line[0].at as usize);
        let delimiter =
            DELIMITERS.into_iter().find(|&mark| whole.chars().any(|s| plain(s) == mark));
        if let Some(delimiter) = delimiter {
            let fields = fields(text, line, delimiter);
            let of_words = std::mem::replace(&mut keys, vec![None; fields[line.len()] + 1]);
            for (key, field) in of_words.into_iter().zip(fields) {
                keys[field] = keys[field].or(key);
            }
        } else if keys.iter().filter(|key| key.is_none()).count() > 1 {
            return None;
        }
        Key::give_squares(&keys).then_some(Self { delimiter, keys, has_rows: false })
    }

    /// The tokens of a row that are in known columns, or nothing for a line that is no row.
    pub(super) fn row(&mut self, text: &str, line: &[Token]) -> Option<Vec<Token>> {
        let keys: Vec<Option<Key>> = match self.delimiter {
            Some(delimiter) => {
                let fields = fields(text, line, delimiter);
                let count = fields[line.len()] + 1;
                if count != self.keys.len() && (!self.has_rows || count == 1) {
                    return None;
                }
                fields.iter().map(|&field| self.keys.get(field).copied().flatten()).collect()
            }
            // A data frame puts its own index in front, under no name.
            None => match line.len().checked_sub(self.keys.len())? {
                extra @ 0..=1 => [&vec![None; extra], &self.keys[..]].concat(),
                _ => return None,
            },
        };
        let cells: Vec<Token> =
            line.iter().zip(keys).map(|(&token, key)| Token { key, ..token }).collect();
        let cells = only(&cells, |token| token.key.is_some());
        // A word and one value are a total.
        let is_row = values(&cells) > usize::from(cells.first()?.item == Item::Word);
        self.has_rows |= is_row;
        is_row.then_some(cells)
    }

    /// Whether they hold below a line that is no row: a header may go on, as with units.
    pub(super) fn outlast(&self, line: &[Token]) -> bool {
        !self.has_rows && values(line) == 0
    }
}
