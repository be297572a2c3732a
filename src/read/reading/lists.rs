//! A block as a run of values, whatever its lines: names, pairs, indices, or a flattened grid.

use std::borrow::Cow;

use super::margins::Trimmed;
use super::numbering::{is_numbering, number, without_numbers};
use super::{Fit, Form, Numbers, Reading, Readings, Written};
use crate::read::list::{Place, are_joined, unsigned};
use crate::read::token::{Gap, Item, Key, Token, narrow, only};
use crate::read::{Block, Grid, List, Note, Problem, Setting};

pub(super) fn readings(block: Block<'_>, cols: Option<u16>, form: Option<Form>) -> Readings<'_> {
    let read = move |trimmed: Trimmed| {
        let run = Run { text: block.text, cols, form, is_named: trimmed.body.is_named() };
        let mut readings = run.read(trimmed.body);
        readings.iter_mut().flatten().for_each(|reading| trimmed.account_for(reading));
        readings
    };
    Box::new(Trimmed::all(block).filter(Trimmed::frames_list).flat_map(read))
}

/// Whether a block has the looks of a list more than of a grid.
pub(super) fn looks_listed(block: Block) -> bool {
    // A count may come first.
    let uncounted = &block.tokens[block.len() % 2..];
    block.is_named()
        || block.tokens.iter().any(|token| token.key == Some(Key::Col) || token.key == Some(Key::Y))
        || block.len() > 1 && is_paired(uncounted)
}

/// Whether punctuation sets numbers apart in twos, as in `(1 1)->(3 2)`, `1,1 3,2` or `1/1, 3/2`.
fn is_paired(tokens: &[Token]) -> bool {
    const APART: Gap = Gap::LINE.or(Gap::BRACKET).or(Gap::ARROW);
    let is_pair = |(index, pair): (usize, &[Token])| match pair {
        [one, other] if one.number().and(other.number()).is_some() && are_joined(one, other) => {
            index == 0 || one.gap.has(APART) || one.gap != other.gap
        }
        _ => false,
    };
    let has_arrows = tokens.iter().skip(1).any(|token| token.gap.has(Gap::ARROW));
    has_arrows || tokens.chunks(2).enumerate().all(is_pair)
}

/// What is known of a run of values.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) text: &'a str,
    pub(super) cols: Option<u16>,
    form: Option<Form>,
    pub(super) is_named: bool,
}

impl Run<'_> {
    fn read(self, block: Block) -> Vec<Result<Reading, Problem>> {
        let tokens = with_whole_names(unsigned(block.tokens));
        if tokens.is_empty() {
            return vec![Err(block.tokens[0].is(self.text, "no square"))];
        }
        let run = Self { is_named: self.is_named || block.of(&tokens).is_named(), ..self };
        let mut readings = Vec::new();
        let numbered = without_numbers(&tokens, run.is_named);
        if let Some((rest, numbers)) = &numbered {
            readings = run.values(rest);
            readings.iter_mut().flatten().for_each(|reading| number(reading, numbers));
        }
        if numbered.is_none() || tokens.iter().all(|token| token.key != Some(Key::Step)) {
            readings.extend(run.values(&tokens));
        }
        // The shape of a flattened grid is in its signs too.
        if !run.is_named && run.form.is_none_or(|form| form == Form::Grid) && numbered.is_none() {
            let marks = Grid::marks(self.text, block.tokens.iter().map(Some));
            readings.push(marks.map(|marks| Reading::new(Written::Flat(marks), run.fit())));
        }
        readings
    }

    /// Bare numbers could be in any form, unless that is given.
    fn fit(self) -> Fit {
        if self.form.is_some() { Fit::Natural } else { Fit::Possible }
    }

    fn values(self, tokens: &[Token]) -> Vec<Result<Reading, Problem>> {
        let is_allowed = |wanted: Form| self.form.is_none_or(|form| form == wanted);
        let fit = self.fit();
        let keyed = self.keyed(tokens).filter(|_| is_allowed(Form::List));
        let is_decided = keyed.is_some() || self.is_named && self.form != Some(Form::Indices);
        let mut readings = Vec::from_iter(keyed);
        if readings.is_empty() && is_allowed(Form::List) {
            let reading = if self.is_named { self.names(tokens) } else { self.pairs(tokens, fit) };
            let is_broken = reading.is_err() && !self.is_named;
            readings.push(reading);
            // As in `[0][1]`, or with a line for each number.
            if is_broken && tokens.len().is_multiple_of(2) {
                let unpunctuated =
                    tokens.iter().map(|&token| Token { gap: Gap::default(), ..token });
                let list = self.list(&unpunctuated.collect::<Vec<Token>>());
                readings.push(list.map(|list| listed(list, Fit::Possible)));
            }
        }
        if !is_decided && is_allowed(Form::List) {
            readings.extend(self.run_together(tokens).map(|list| {
                let note = Note::new("each number's two digits are a pair");
                Ok(listed(list, Fit::Possible).noting([note]))
            }));
        }
        if !is_decided && is_allowed(Form::Indices) {
            readings
                .push(self.indices(tokens).map(|list| Reading::new(Written::Indices(list), fit)));
        }
        readings
    }

    fn list(self, tokens: &[Token]) -> Result<List, Problem> {
        List::read(self.text, tokens, self.cols, &|_, _| Ok(())).map(List::into_path)
    }

    /// Any number before a name is its move's, unless it has the first line to itself.
    fn names(self, tokens: &[Token]) -> Result<Reading, Problem> {
        let is_label = |index: usize| {
            let is_second = index > 0 && tokens[index - 1].number().is_some();
            let name = tokens.get(index + 1).filter(|next| next.is_name());
            tokens[index].number().is_some()
                && !is_second
                && name.is_some_and(|name| index > 0 || !name.gap.has(Gap::LINE))
        };
        let squares: Cow<[Token]> = match tokens.iter().all(Token::is_name) {
            true => tokens.into(),
            false => (0..tokens.len()).filter(|&i| !is_label(i)).map(|i| tokens[i]).collect(),
        };
        let mut reading = listed(self.list(&squares)?, Fit::Natural);
        if is_label(0) && tokens[0].number() == Some(0) {
            reading.numbers = Numbers::From(0);
        }
        Ok(reading)
    }

    fn pairs(self, tokens: &[Token], fit: Fit) -> Result<Reading, Problem> {
        let list = self.list(tokens)?;
        let is_line = tokens[1..].iter().all(|token| !token.gap.has(Gap::LINE.or(Gap::BRACKET)));
        // A long line of different numbers is no list of pairs, which would repeat their rows.
        let is_varied = || is_numbering(tokens.iter().map(Token::number), tokens.len());
        if fit == Fit::Natural
            || is_paired(tokens)
            || is_line && (tokens.len() <= 8 || !is_varied())
        {
            return Ok(listed(list, Fit::Natural));
        }
        let note = Note::new("read as pairs").decided_by(Setting::OtherForm(Form::Grid));
        Ok(listed(list, fit).noting([note]))
    }

    /// Pairs with nothing between their digits, as in `11 32 51`.
    fn run_together(self, tokens: &[Token]) -> Option<List> {
        let mut list = List::default();
        for &token in tokens {
            let digits = narrow(token.number().filter(|_| token.len == 2)?);
            list.push(self.text, token, Place::Pair(digits / 10, digits % 10)).ok()?;
        }
        Some(list.into_path())
    }

    fn indices(self, tokens: &[Token]) -> Result<List, Problem> {
        let mut list = List::default();
        for &token in tokens {
            let index = token.number().ok_or_else(|| token.is(self.text, "no square's number"))?;
            list.push(self.text, token, Place::Index(index))?;
        }
        Ok(list.into_path())
    }
}

pub(super) fn listed(list: List, fit: Fit) -> Reading {
    Reading::new(Written::List { list, is_settled: false }, fit)
}

/// Joins names that were written in two parts, like `('a', 1)`, and drops the piece of `N a1`.
fn with_whole_names(tokens: Cow<'_, [Token]>) -> Cow<'_, [Token]> {
    let letters = tokens.iter().filter(|token| matches!(token.item, Item::Letter(_))).count();
    if 3 * letters < tokens.len() {
        return tokens;
    }
    let mut tokens = tokens.into_owned();
    for index in 1..tokens.len() {
        let (Item::Letter(col), next) = (tokens[index - 1].item, tokens[index]) else { continue };
        if let Some(rank) = next.number() {
            tokens[index].item =
                Item::Name { col: col.into(), after_piece: None, rank: narrow(rank) };
        }
        if tokens[index].is_name() {
            tokens[index - 1].item = Item::Label;
        }
    }
    only(&tokens, |token| token.item != Item::Label).into()
}
