//! Lists whose labels or header tell the rows from the columns.

use super::lists::{Run, listed};
use super::{Fit, Reading, Written};
use crate::board::Square;
use crate::notation::list::{NO_SQUARE, Place};
use crate::notation::token::{Gap, Key, Token, narrow, only, split};
use crate::notation::{List, Pairs, Problem};

const HALF: &str = "half a square: there are not as many rows as columns";

impl Run<'_> {
    /// The squares, if the tokens have keys for both axes.
    pub(super) fn keyed(self, tokens: &[Token]) -> Option<Result<Reading, Problem>> {
        let has = |key: &Key| tokens.iter().any(|token| token.key == Some(*key));
        let axes = [([Key::Row, Key::Col], Pairs::RowCol), ([Key::X, Key::Y], Pairs::XY)];
        let (keys, pairs) = axes.into_iter().find(|(keys, _)| keys.iter().all(has))?;
        Some(self.by_axes(tokens, keys).and_then(|list| {
            if tokens.iter().any(Token::is_name) {
                return self.named_twice(tokens, &list);
            }
            let list = list.with_pairs(pairs).into_path();
            Ok(Reading::new(
                Written::List { list, is_settled: pairs == Pairs::RowCol },
                Fit::Natural,
            ))
        }))
    }

    /// Other values may share a line with a square, but no line may be left unread.
    fn by_axes(self, tokens: &[Token], [one, other]: [Key; 2]) -> Result<List, Problem> {
        let is_unread = |line: &&[Token]| line.iter().all(|token| token.key.is_none());
        if let Some(line) = split(tokens, Gap::LINE).find(is_unread) {
            return Err(line[0].is(self.text, "no part of the steps around it"));
        }
        let with = |key: Key| tokens.iter().filter(move |token| token.key == Some(key));
        let side = |t: &Token| t.number().map(narrow).ok_or_else(|| t.is(self.text, NO_SQUARE));
        let (mut list, mut others) = (List::default(), with(other));
        for token in with(one) {
            let partner = others.next().ok_or_else(|| token.is(self.text, HALF))?;
            list.push(self.text, *token, Place::Pair(side(token)?, side(partner)?))?;
        }
        others.next().map_or(Ok(list), |lone| Err(lone.is(self.text, HALF)))
    }

    /// The names of squares that have pairs too. However those count, they must make the same leaps.
    fn named_twice(self, tokens: &[Token], pairs: &List) -> Result<Reading, Problem> {
        let tokens = only(tokens, Token::is_name);
        let names = List::read(self.text, &tokens, self.cols, &|_, _| Ok(()))?;
        let (named, paired) = (leaps(&names), leaps(pairs));
        match (0..named.len().max(paired.len())).find(|&step| named.get(step) != paired.get(step)) {
            Some(step) => {
                let token = tokens[(step + 1).min(tokens.len() - 1)];
                Err(token
                    .is(self.text, "not as far from the square before as its row and column are"))
            }
            None => Ok(listed(names.into_path(), Fit::Natural)),
        }
    }
}

/// The short side and the long side of each step.
fn leaps(list: &List) -> Vec<[u16; 2]> {
    let squares: Vec<Square> = list.places(list.extent()).flatten().collect();
    let leap = |(from, to): (&Square, &Square)| {
        let (down, across) = (from.row().abs_diff(to.row()), from.col().abs_diff(to.col()));
        [down.min(across), down.max(across)]
    };
    squares.iter().zip(squares.iter().skip(1)).map(leap).collect()
}
