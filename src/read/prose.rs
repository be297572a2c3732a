//! Which lines, and which parts of a line, are words about a tour and no part of it.

use std::collections::HashMap;
use std::ops::Range;

use super::error::line_around;
use super::token::{Gap, Item, Key, Sign, Token, only, split};

/// More values than this after a caption are no part of a sentence.
const FEW: usize = 3;

pub(super) enum Line {
    Prose,
    /// A border, like `+---+---+`.
    Rule,
    /// These tokens, and words around them. A word among them is a slip, which a reader will name.
    Data(Range<usize>),
    /// Values with their labels, like `Step 1: row 0, col 0`.
    Labelled,
}

/// A letter is a word only as the name of a value, as in `N = 5`. Else it may label a row.
fn is_word(line: &[Token], index: usize) -> bool {
    match line[index].item {
        Item::Word | Item::Label => true,
        Item::Letter(_) => line.get(index + 1).is_some_and(|next| next.gap.has(Gap::COLON)),
        _ => false,
    }
}

fn words(line: &[Token]) -> usize {
    (0..line.len()).filter(|&index| is_word(line, index)).count()
}

pub(super) fn values(line: &[Token]) -> usize {
    line.iter().filter(|token| token.is_data()).count()
}

/// The signs that share a line with values, and do more than open or close it.
pub(super) fn cell_signs(tokens: &[Token]) -> Vec<Item> {
    let mut signs = Vec::new();
    let rows = || split(tokens, Gap::LINE).filter(|line| values(line) > 0);
    let is_framed = rows().all(|row| row[0].is_sign() && row[0].item == row[row.len() - 1].item);
    for row in rows() {
        let cells = if is_framed { &row[1..row.len() - 1] } else { row };
        for sign in cells.iter().filter(|token| token.is_sign()) {
            if !signs.contains(&sign.item) {
                signs.push(sign.item);
            }
        }
    }
    signs
}

/// Makes a label of each word that comes three times or more, with values, and with no line
/// between. The parts of a step may have a line each, so their words may be farther apart.
pub(super) fn find_labels(text: &str, tokens: &mut [Token]) {
    // For each word, its last line, and its last two places in the run that it is in.
    let mut runs: HashMap<&str, (usize, [Option<usize>; 2])> = HashMap::new();
    let (mut start, mut number) = (0, 0);
    while start < tokens.len() {
        let length = 1 + tokens[start + 1..].iter().take_while(|t| !t.gap.has(Gap::LINE)).count();
        let line = start..start + length;
        (start, number) = (line.end, number + 1);
        if words(&tokens[line.clone()]) == 0 || values(&tokens[line.clone()]) == 0 {
            continue;
        }
        for index in line.clone() {
            if !is_word(&tokens[..line.end], index) {
                continue;
            }
            let word = tokens[index].text(text);
            let (run, apart) = (runs.entry(word).or_default(), Key::of(word).map_or(1, |_| 3));
            let [older, old] = if run.0 + apart >= number { run.1 } else { [None; 2] };
            *run = (number, [old, Some(index)]);
            if let (Some(older), Some(old)) = (older, old) {
                [older, old, index].into_iter().for_each(|place| tokens[place].item = Item::Label);
            }
        }
    }
}

impl Line {
    /// `is_alone` says that no other line of the text has a value. `signs` are its [`cell_signs`].
    pub(super) fn of(text: &str, line: &[Token], is_alone: bool, signs: &[Item]) -> Self {
        let (words, values) = (words(line), values(line));
        if values == 0 {
            return Self::without_values(text, line, signs);
        } else if words == 0 || is_lettered_row(line) {
            return Self::Data(0..line.len());
        } else if let Some(data) = between_words(text, line, is_alone) {
            return Self::Data(data);
        }
        let labels = line.iter().filter(|token| token.item == Item::Label).count();
        if 2 * labels >= words {
            Self::Labelled
        } else if is_spreadsheet_row(line) || opening_word(line).is_none() && values > 2 * words {
            Self::Data(0..line.len())
        } else {
            Self::Prose
        }
    }

    /// Signs alone are a row of holes, unless they are drawn as a rule is, or no other row has such.
    fn without_values(text: &str, line: &[Token], signs: &[Item]) -> Self {
        let is_long = |token: &Token| token.text(text).chars().count() > 2;
        let is_dashed = line.iter().all(|token| token.item == Item::Sign(Sign::Dashes));
        let is_stroke = |token: &Token| {
            matches!(token.item, Item::Sign(Sign::Dashes | Sign::Cross))
                && !token.text(text).contains(char::is_alphabetic)
                && !signs.contains(&token.item)
        };
        let has_joints = || line_around(text, line[0].at as usize).contains(['+', ':']);
        if line.iter().all(|token| token.is_sign() && is_long(token)) && line.len() == 1
            || is_dashed && (line.iter().any(is_long) || has_joints())
            || line.iter().all(is_stroke)
        {
            Self::Rule
        } else if line.iter().all(|token| token.is_sign() || token.item == Item::X) {
            Self::Data(0..line.len())
        } else {
            Self::Prose
        }
    }
}

/// `A: 1 4 7` is a row with its label, though it is as short as a sentence.
fn is_lettered_row(line: &[Token]) -> bool {
    matches!(line, [Token { item: Item::Letter(_), .. }, rest @ ..]
        if (2..=FEW).contains(&rest.len()) && words(rest) == 0 && !rest[0].gap.has(Gap::BRACKET))
}

/// A spreadsheet's row can open with a word, like `#REF!`.
fn is_spreadsheet_row(line: &[Token]) -> bool {
    let cells = || line.iter().filter(|token| token.is_data());
    let is_cell = |token: &Token| token.gap.has(Gap::COMMA.or(Gap::BREAK));
    words(line) == 1 && cells().count() > 2 && cells().all(is_cell)
}

fn opening_word(line: &[Token]) -> Option<usize> {
    line.iter().position(|token| !token.is_sign()).filter(|&index| is_word(line, index))
}

/// The values between a caption and a remark, as in `Tour 2: a1 b3 c5 a4 (open)`.
fn between_words(text: &str, line: &[Token], is_alone: bool) -> Option<Range<usize>> {
    const LONGEST_CAPTION: usize = 24;
    // A listing's CSV has a tour's ends and its kind before its squares.
    if let [start, end, kind, first, ..] = line
        && [start, end, first].iter().all(|token| token.is_name())
        && matches!(kind.text(text), "open" | "closed")
    {
        return Some(3..line.len());
    }
    let is_continued = line_around(text, line[0].at as usize).trim_end().ends_with([',', '>']);
    let has_labels = line.iter().any(|token| token.item == Item::Label);
    let data_from = |start: usize| {
        let data = start..start + before_remark(&line[start..])?;
        let count = if has_labels { values(&line[data.clone()]) } else { data.len() };
        let is_enough = count > FEW || (is_alone || is_continued) && !has_labels;
        (is_enough && values(&line[data.clone()]) > 0).then_some(data)
    };
    let Some(opening) = opening_word(line) else { return data_from(0) };
    let mut caption = opening + 1..line.len().min(LONGEST_CAPTION);
    let after_colon = caption.clone().filter(|&index| line[index].gap.has(Gap::COLON));
    let after_words = caption.find(|&index| !is_word(line, index));
    after_colon.chain(after_words.filter(|_| !is_spreadsheet_row(line))).find_map(data_from)
}

/// How many tokens come before a closing remark. There is no answer if words are among them.
fn before_remark(line: &[Token]) -> Option<usize> {
    let Some(word) = (0..line.len()).find(|&index| is_word(line, index)) else {
        return Some(line.len());
    };
    let is_remark = |&start: &usize| {
        let (opening, rest) = (line[start], &line[start..]);
        let is_set_off = opening.gap.has(Gap::BRACKET.or(Gap::BREAK).or(Gap::RANGE));
        // A value after an opening bracket may be the remark's own, as in `(25 squares)`.
        let is_own = start == word || opening.is_sign() || line[word].gap == Gap::default();
        start > FEW && is_own && (is_set_off || opening.is_sign()) && values(rest) <= words(rest)
    };
    (word.saturating_sub(1)..=word).find(is_remark).filter(|_| line[word].item != Item::Label)
}

/// The values of a labelled line, each with the key that its label gives it.
pub(super) fn keyed(text: &str, line: &[Token]) -> Vec<Token> {
    let mut tokens = line.to_vec();
    for index in (0..line.len()).filter(|&index| is_word(line, index)) {
        tokens[index].item = Item::Label;
        // The sign in `Move #1` is part of the label.
        let value = tokens[index + 1..].iter_mut().take(2).find(|token| !token.is_sign());
        if let Some(value) = value {
            value.key = Key::of(line[index].text(text));
        }
    }
    let mut tokens = only(&tokens, |token| token.item != Item::Label);
    if line.iter().any(|token| token.item == Item::Word) {
        tokens[0].gap = tokens[0].gap.or(Gap::CAPTION);
    }
    tokens
}
