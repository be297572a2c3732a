//! A text with its prose sifted out.

use std::borrow::Cow;

use super::columns::Columns;
use super::markup::without_markup;
use super::prose::{Line, cell_signs, find_labels, keyed, values};
use super::token::{Gap, Token, split, tokens};
use super::{Block, Problem};

/// The tokens of a text that may be parts of tours. Their gaps say where prose was.
pub(crate) struct Sheet<'a> {
    text: Cow<'a, str>,
    /// The `lead` comes first.
    tokens: Vec<Token>,
    /// How many tokens are the square that ends the prose above the rest, as in `Start: a1`.
    lead: usize,
    /// A byte of each line of prose that held a square or a number.
    pub(crate) titles: Vec<usize>,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(text: &'a str) -> Result<Self, Problem> {
        let text = without_markup(text);
        let mut tokens = tokens(&text)?;
        let Some(&first) = tokens.first() else {
            return Err(Problem::new("there is no tour here: the input is empty").at(0));
        };
        let (mut lead, mut titles) = (0, Vec::new());
        if !tokens.iter().all(Token::is_data) {
            find_labels(&text, &mut tokens);
            Sieve { tokens, lead, titles, .. } = Sieve::sift(&text, &tokens);
        }
        if values(&tokens[lead..]) == 0 {
            return Err(first.is(&text, "no square and no step number"));
        }
        Ok(Self { text, tokens, lead, titles })
    }

    /// All that is not prose.
    pub(crate) fn body(&self) -> Block<'_> {
        Block { text: &self.text, tokens: &self.tokens[self.lead..] }
    }

    /// The same after the square that the prose names, for a list that gives only the moves.
    pub(crate) fn with_lead(&self) -> Option<Block<'_>> {
        (self.lead > 0).then_some(Block { text: &self.text, tokens: &self.tokens })
    }
}

/// A sheet in the making.
#[derive(Default)]
struct Sieve {
    tokens: Vec<Token>,
    lead: usize,
    titles: Vec<usize>,
    /// What was dropped since the last token kept.
    gap: Gap,
    was_keyed: bool,
}

impl Sieve {
    fn sift(text: &str, tokens: &[Token]) -> Self {
        let (mut sieve, mut columns, all_values) = (Self::default(), None, values(tokens));
        let signs = cell_signs(tokens);
        for line in split(tokens, Gap::LINE) {
            let kind = Line::of(text, line, values(line) == all_values, &signs);
            sieve.gap = sieve.gap.or(line[0].gap);
            if matches!(kind, Line::Rule) {
                sieve.gap = sieve.gap.or(Gap::BLANK);
                continue;
            } else if let Some(row) = columns.as_mut().and_then(|c| Columns::row(c, text, line)) {
                sieve.keep(&row, true);
                continue;
            }
            columns = Columns::from_header(text, line).or(columns.filter(|old| old.outlast(line)));
            match kind {
                Line::Prose | Line::Rule => sieve.skip(line),
                Line::Labelled => sieve.keep(&keyed(text, line), true),
                Line::Data(data) => {
                    if data.start > 0 {
                        sieve.gap = sieve.gap.or(Gap::TITLE).or(Gap::CAPTION);
                    }
                    sieve.keep(&line[data], false);
                }
            }
        }
        sieve
    }

    fn keep(&mut self, line: &[Token], is_keyed: bool) {
        if std::mem::replace(&mut self.was_keyed, is_keyed) != is_keyed {
            self.gap = self.gap.or(Gap::TITLE);
        }
        let gap = std::mem::take(&mut self.gap).or(line[0].gap);
        self.tokens.push(Token { gap, ..line[0] });
        self.tokens.extend_from_slice(&line[1..]);
    }

    fn skip(&mut self, line: &[Token]) {
        self.gap = self.gap.or(Gap::TITLE);
        if values(line) > 0 {
            self.titles.push(line[0].at as usize);
        }
        let square = match line {
            [.., name] if name.is_name() => &line[line.len() - 1..],
            [.., row, col] if row.number().and(col.number()).is_some() => &line[line.len() - 2..],
            _ => return,
        };
        if self.tokens.len() == self.lead {
            (self.tokens, self.lead) = (square.to_vec(), square.len());
        }
    }
}
