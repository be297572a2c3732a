//! A text with its prose set aside: titles, captions, remarks, and the words that label a step.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use itertools::{Itertools, chain};

use super::block::{Block, Line, Wording};
use super::markup::{with_plain_numbers, without_markup};
use super::problem::{Problem, lines};
use super::token::{
    DELIMITERS, Gap, Item, Key, MOST_TOKENS, Token, UNSEEN, only, tokens, too_many,
};

/// More values than this after a word are no part of its sentence.
const FEW: usize = 3;

/// The lines of a text that may be parts of tours or grids.
#[derive(Default)]
pub(crate) struct Sheet<'a> {
    text: Cow<'a, str>,
    lines: Vec<Line>,
    tokens: Vec<Token>,
    /// The square that ends the prose above the rest, as in `Start: a1`.
    lead: Vec<Token>,
    /// A byte of each line of prose that held a square or a number.
    pub(crate) titles: Vec<usize>,
    /// The word to blame if all is prose: the first on a line with values, or else the very first.
    culprit: Option<Token>,
    /// A word on a line of prose that might be a row of blanks with a slip in it.
    slip: Option<Token>,
    /// What has come since the last line that was kept.
    blanks: u32,
    follows_prose: bool,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(text: &'a str) -> Result<Self, Problem> {
        let text = with_plain_numbers(without_markup(text));
        let mut all = tokens(&text)?;
        find_labels(&text, &mut all);
        let (mut header, mut rest, all_values) = (None::<Header>, &all[..], values(&all));
        let sheet = Self::of_lines(&text, |sheet, bytes| {
            let count = rest.iter().take_while(|token| (token.at as usize) < bytes.end).count();
            let line =
                Written { text: &text, bytes, tokens: rest.split_off(..count).unwrap_or_default() };
            if let Some(row) = header.as_mut().and_then(|header| header.row(&line)) {
                return sheet.keep(line.bytes, &row, Wording::Labels);
            } else if !line.tokens.iter().all(Token::is_sign) {
                // A header may go on, as with units.
                let goes_on = |old: &Header| !old.has_rows && values(line.tokens) == 0;
                header = Header::of(&line).or(header.take().filter(goes_on));
            }
            sheet.sift(&line, values(line.tokens) == all_values);
        })?;
        Ok(Self { text, ..sheet })
    }

    /// The sheet of a map, whose squares may be letters. `drawn` gives the end of a line that is
    /// no prose.
    pub(super) fn of_map(
        text: &'a str,
        drawn: impl Fn(&str) -> Option<&str>,
    ) -> Result<Self, Problem> {
        let sheet = Self::of_lines(text, |sheet, bytes| match drawn(&text[bytes]) {
            Some(drawn) => {
                let start = drawn.as_ptr().addr() - text.as_ptr().addr();
                sheet.keep(start..start + drawn.len(), &[], Wording::None);
            }
            None => sheet.follows_prose = true,
        })?;
        Ok(Self { text: text.into(), ..sheet })
    }

    /// What `add` makes of the bytes of each line that is not empty.
    fn of_lines(text: &str, mut add: impl FnMut(&mut Self, Range<usize>)) -> Result<Self, Problem> {
        let mut sheet = Self::default();
        for (at, line) in lines(text) {
            match line.trim_matches([' ', UNSEEN]) {
                "" => sheet.blanks += 1,
                _ if 2 * sheet.lines.len() > MOST_TOKENS => return Err(too_many().at(at)),
                _ => add(&mut sheet, at..at + line.len()),
            }
        }
        Ok(sheet)
    }

    /// All that is not prose, if anything is.
    pub(crate) fn body(&self) -> Option<Block<'_>> {
        let block = Block { text: &self.text, lines: &self.lines, sheet_tokens: &self.tokens };
        (!self.lines.is_empty()).then_some(block)
    }

    /// The body of a text that should have squares or numbers.
    pub(crate) fn tours(&self) -> Result<Block<'_>, Problem> {
        let body = self.body().filter(|_| self.tokens.iter().any(Token::is_value));
        body.ok_or_else(|| match self.culprit.or(self.tokens.first().copied()) {
            Some(word) => word.is(&self.text, "no square and no step number"),
            None => Problem::new("there is no tour here: the input is empty").at(0),
        })
    }

    /// No moves show that a row of clues was taken for prose, so one that might have been is refused.
    pub(crate) fn require_no_slip(&self) -> Result<(), Problem> {
        let refuse = |word: Token| word.is(&self.text, "no clue: a grid has numbers, . and #");
        self.slip.map_or(Ok(()), |word| Err(refuse(word)))
    }

    /// Makes the sheet one line after the square that its prose names, for a list of only the
    /// moves. Gives the first byte of that square.
    pub(crate) fn lead_in(&mut self) -> Option<usize> {
        let at = self.lead.first()?.at as usize;
        let tokens = [std::mem::take(&mut self.lead), std::mem::take(&mut self.tokens)].concat();
        self.lines.clear();
        self.keep(at..at, &tokens, Wording::None);
        Some(at)
    }

    /// `is_alone` says that no other line of the text has a value.
    fn sift(&mut self, line: &Written, is_alone: bool) {
        let (bytes, tokens) = (line.bytes.clone(), line.tokens);
        let (words, values) = (words(tokens), values(tokens));
        let labels = tokens.iter().filter(|token| token.item == Item::Label).count();
        if words == 0 && !line.names_columns() {
            self.keep(bytes, tokens, Wording::None);
        } else if let Some(data) = line.between_words(is_alone) {
            let wording = if data.start > 0 { Wording::Caption } else { Wording::None };
            self.keep(line.bytes_of(&data), &tokens[data], wording);
        } else if values > 0 && 2 * labels >= words {
            let wording = if labels < words { Wording::Caption } else { Wording::Labels };
            let first = (0..tokens.len()).find(|&index| !is_word(tokens, index)).unwrap_or(0);
            self.keep(line.bytes_of(&(first..tokens.len())), &line.keyed(), wording);
        } else if line.is_spreadsheet_row() || line.opening_word().is_none() && values > 2 * words {
            // The words are slips, which a reader will name.
            self.keep(bytes, tokens, Wording::None);
        } else {
            self.skip(line);
        }
    }

    /// Keeps the `bytes` of a line, which hold these tokens.
    fn keep(&mut self, bytes: Range<usize>, tokens: &[Token], wording: Wording) {
        let first = self.tokens.len();
        self.tokens.extend(only(tokens, |token| !token.is_sign()));
        self.tokens[first..].iter_mut().take(1).for_each(|token| token.gap |= Gap::LINE);
        self.lines.push(Line {
            bytes: bytes.start as u32..bytes.end as u32,
            tokens: first as u32..self.tokens.len() as u32,
            wording,
            blanks: std::mem::take(&mut self.blanks),
            follows_prose: std::mem::take(&mut self.follows_prose),
        });
    }

    fn skip(&mut self, line: &Written) {
        let word = line.tokens.iter().find(|token| !token.is_value() && !token.is_sign()).copied();
        self.follows_prose = true;
        self.slip = self.slip.or(word.filter(|_| line.is_nearly_blank_row()));
        if self.titles.is_empty() && (self.culprit.is_none() || values(line.tokens) > 0) {
            self.culprit = word;
        }
        if values(line.tokens) > 0 {
            self.titles.push(line.tokens[0].at as usize);
        }
        let square = match line.tokens {
            [.., name] if name.is_name() => vec![*name],
            [.., row, col] if row.number().and(col.number()).is_some() => vec![*row, *col],
            _ => return,
        };
        if self.tokens.is_empty() {
            self.lead = square;
        }
    }
}

/// A letter is a word only as the name of a value, as in `N = 5`. Else it may label a row.
fn is_word(line: &[Token], index: usize) -> bool {
    match line[index].item {
        Item::Word | Item::Label => true,
        Item::Letter(_) => line.get(index + 1).is_some_and(|next| next.follows(Gap::COLON)),
        _ => false,
    }
}

fn words(line: &[Token]) -> usize {
    (0..line.len()).filter(|&index| is_word(line, index)).count()
}

fn values(line: &[Token]) -> usize {
    line.iter().filter(|token| token.is_value()).count()
}

/// Makes a label of each word that comes three times or more, with values, and with no line
/// between. The parts of a step may have a line each, so their words may be farther apart.
fn find_labels(text: &str, tokens: &mut [Token]) {
    // For each word, its last line, and its last two places in the run that it is in.
    let mut runs: HashMap<&str, (usize, [Option<usize>; 2])> = HashMap::new();
    let (mut labels, mut start) = (Vec::new(), 0);
    for (number, line) in tokens.chunk_by(|_, next| !next.follows(Gap::LINE)).enumerate() {
        let length = if values(line) > 0 { line.len() } else { 0 };
        for index in (0..length).filter(|&index| is_word(line, index)) {
            let word = line[index].text(text);
            let (run, apart) = (runs.entry(word).or_default(), Key::of(word).map_or(1, |_| 3));
            let [older, old] = if run.0 + apart >= number { run.1 } else { [None; 2] };
            *run = (number, [old, Some(start + index)]);
            labels.extend(older.zip(old).into_iter().flat_map(|(a, b)| [a, b, start + index]));
        }
        start += line.len();
    }
    labels.into_iter().for_each(|index| tokens[index].item = Item::Label);
}

/// A line as it was written.
struct Written<'a> {
    text: &'a str,
    bytes: Range<usize>,
    tokens: &'a [Token],
}

impl Written<'_> {
    fn whole(&self) -> &str {
        &self.text[self.bytes.clone()]
    }

    fn opening_word(&self) -> Option<usize> {
        let first = self.tokens.iter().position(|token| !token.is_sign());
        first.filter(|&index| is_word(self.tokens, index))
    }

    /// Whether it is the letters over a grid's columns, or a lone letter that is in no field.
    fn names_columns(&self) -> bool {
        let mut letters = self.tokens.iter().filter(|token| token.is_letter()).map(|t| t.item);
        let is_cell = self.tokens.len() == 1 && self.whole().contains(DELIMITERS);
        2 * letters.clone().count() > self.tokens.len()
            && values(self.tokens) == 0
            && !is_cell
            && letters.all_unique()
    }

    /// A spreadsheet's row can open with a word, like `#REF!`.
    fn is_spreadsheet_row(&self) -> bool {
        let cells = || self.tokens.iter().filter(|token| token.is_value());
        let is_field = |token: &Token| token.follows(Gap::COMMA | Gap::BREAK);
        words(self.tokens) == 1 && cells().count() > 2 && cells().all(is_field)
    }

    /// Whether it opens with no word, and is mostly blanks or empty fields.
    fn is_nearly_blank_row(&self) -> bool {
        let line = self.whole().trim_matches([' ', '"', '|']);
        let blanks =
            line.split(' ').filter(|word| [".", "-", "_", "__", "?"].contains(word)).count();
        let empty_fields = line.split(DELIMITERS).filter(|field| field.is_empty()).count();
        let words = self.tokens.iter().filter(|t| !t.is_value() && !t.is_sign()).count();
        blanks + empty_fields >= 2 * words && !line.starts_with(char::is_alphabetic)
    }

    /// The tokens between a caption and a remark, as in `Tour 2: a1 b3 c5 a4 (open)`.
    fn between_words(&self, is_alone: bool) -> Option<Range<usize>> {
        const LONGEST_CAPTION: usize = 32;
        let line = self.tokens;
        // A listing's CSV has a tour's ends and its kind before its squares.
        if let [start, end, kind, first, ..] = line
            && [start, end, first].iter().all(|token| token.is_name())
            && matches!(kind.text(self.text), "open" | "closed")
        {
            return Some(3..line.len());
        }
        let is_continued = self.whole().trim_end().ends_with([',', '>']);
        let has_labels = line.iter().any(|token| token.item == Item::Label);
        let data_from = |start: usize| {
            let data = &line[start..start + before_remark(&line[start..])?];
            let cells = data.iter().filter(|token| !token.is_letter()).take(FEW).count();
            let is_enough = match values(data) {
                _ if start > 0 && line[start].follows(Gap::COLON) && cells >= FEW => true,
                0 => false,
                _ => data.len() > FEW || (is_alone || is_continued) && !has_labels,
            };
            is_enough.then_some(start..start + data.len())
        };
        let (opening, end) = (self.opening_word(), line.len().min(LONGEST_CAPTION));
        // A log puts numbers before its words, but no caption opens with a square.
        let is_colon = |&index: &usize| {
            line[index].follows(Gap::COLON)
                && opening
                    .map_or(!line[0].is_name() && is_word(line, index - 1), |word| word < index)
        };
        let after_words = match opening {
            Some(_) if self.is_spreadsheet_row() => None,
            Some(word) => (word..end).find(|&index| !is_word(line, index)),
            None => Some(0).filter(|_| words(line) > 0),
        };
        // A log's prefix has numbers and dashes among its words, and the list opens a bracket.
        let is_list = |&index: &usize| {
            let (before, first) = (line[index - 1], line[index]);
            let gap = self.text.get(before.end()..first.at as usize).unwrap_or_default();
            opening.is_some()
                && gap.contains(['[', '('])
                && !line[..index].iter().any(Token::is_name)
        };
        let bracketed = (1..end)
            .filter(is_list)
            .take(2)
            .filter(|index| !has_labels || line.len() > index + 3 * FEW);
        let after_last =
            (opening.unwrap_or(end)..end).rfind(|&index| is_word(line, index)).map(|word| word + 1);
        let is_named = |&start: &usize| {
            line[start..].iter().any(Token::is_name) && !line[..start].iter().any(Token::is_name)
        };
        chain!((1..end).filter(is_colon), bracketed, after_words, after_last.filter(is_named))
            .find_map(data_from)
    }

    /// The bytes of these tokens, with the brackets and empty fields around them.
    fn bytes_of(&self, data: &Range<usize>) -> Range<usize> {
        let end = self.tokens.get(data.end).map_or(self.bytes.end, |remark| remark.at as usize);
        let Some(caption) = self.tokens[..data.start].last() else { return self.bytes.start..end };
        let first = self.tokens[data.start].at as usize;
        let gap = self.text.get(caption.end()..first).unwrap_or_default();
        first - gap.rsplit([':', '=']).next().unwrap_or(gap).len()..end
    }

    /// The values of a labelled line, each with the key that its label gives it.
    fn keyed(&self) -> Vec<Token> {
        let mut tokens = self.tokens.to_vec();
        for index in (0..tokens.len()).filter(|&index| is_word(self.tokens, index)) {
            tokens[index].item = Item::Label;
            // The sign in `Move # 1` is part of the label.
            if let Some(value) = tokens[index + 1..].iter_mut().take(2).find(|t| !t.is_sign()) {
                value.key = Key::of(self.tokens[index].text(self.text));
            }
        }
        only(&tokens, |token| token.item != Item::Label).collect()
    }

    /// For each token the delimiters before it, and last those of the whole line. Those in quotes
    /// are not counted.
    fn fields(&self, delimiter: char) -> Vec<usize> {
        let (mut from, mut count, mut is_quoted) = (self.bytes.start, 0, false);
        let count_to = |to: usize| {
            for symbol in self.text[std::mem::replace(&mut from, to)..to].chars() {
                is_quoted ^= symbol == '"';
                count += usize::from(symbol == delimiter && !is_quoted);
            }
            count
        };
        self.tokens.iter().map(|t| t.at as usize).chain([self.bytes.end]).map(count_to).collect()
    }
}

/// How many tokens come before a closing remark. There is no answer if words are among them.
fn before_remark(line: &[Token]) -> Option<usize> {
    let Some(word) = (0..line.len()).find(|&index| is_word(line, index)) else {
        return Some(line.len());
    };
    let is_remark = |&start: &usize| {
        let (opening, rest) = (line[start], &line[start..]);
        let is_set_off = opening.follows(Gap::BRACKET | Gap::BREAK | Gap::RANGE);
        // A value after an opening bracket may be the remark's own, as in `(25 squares)`.
        let is_own = start == word || opening.is_sign() || line[word].gap.is_empty();
        values(&line[..start]) > FEW
            && is_own
            && (is_set_off || opening.is_sign())
            && values(rest) <= words(rest)
    };
    (word.saturating_sub(1)..=word).find(is_remark).filter(|_| line[word].item != Item::Label)
}

/// The first line of a table of steps, such as `step,square,row,col`. It gives the values keys.
struct Header {
    /// Without one, blanks set the columns apart.
    delimiter: Option<char>,
    keys: Vec<Option<Key>>,
    has_rows: bool,
}

impl Header {
    /// A line is one if it names both axes, or a step and its square.
    fn of(line: &Written) -> Option<Self> {
        // The letters over a wide grid include `x` and `y`.
        let is_alphabet = line.tokens.iter().take(2).any(|token| token.item == Item::Letter(0));
        if line.tokens.len() < 2 || values(line.tokens) > 0 || is_alphabet {
            return None;
        }
        let mut keys = Vec::from_iter(line.tokens.iter().map(|word| Key::of(word.text(line.text))));
        let delimiter = DELIMITERS.into_iter().find(|&mark| line.whole().contains(mark));
        if let Some(delimiter) = delimiter {
            let fields = line.fields(delimiter);
            let of_words = std::mem::replace(&mut keys, vec![None; fields[fields.len() - 1] + 1]);
            for (key, field) in of_words.into_iter().zip(fields) {
                keys[field] = keys[field].or(key);
            }
        } else if keys.iter().filter(|key| key.is_none()).count() > 1 {
            return None;
        }
        Key::give_squares(&keys).then_some(Self { delimiter, keys, has_rows: false })
    }

    /// The tokens of a row that are in known columns, or nothing for a line that is no row.
    fn row(&mut self, line: &Written) -> Option<Vec<Token>> {
        let keys: Vec<Option<Key>> = match self.delimiter {
            Some(delimiter) => {
                let fields = line.fields(delimiter);
                let count = fields[fields.len() - 1] + 1;
                if count != self.keys.len() && (!self.has_rows || count == 1) {
                    return None;
                }
                fields.iter().map(|&field| self.keys.get(field).copied().flatten()).collect()
            }
            // A data frame puts its own index in front, under no name.
            None => match line.tokens.len().checked_sub(self.keys.len())? {
                extra @ 0..=1 => [&vec![None; extra], &self.keys[..]].concat(),
                _ => return None,
            },
        };
        let keyed = line.tokens.iter().zip(keys).map(|(&token, key)| Token { key, ..token });
        let cells = Vec::from_iter(only(&Vec::from_iter(keyed), |token| token.key.is_some()));
        // A word and one value are a total.
        let is_row = values(&cells) > usize::from(cells.first()?.item == Item::Word);
        self.has_rows |= is_row;
        is_row.then_some(cells)
    }
}
