//! Lists whose labels or header tell the rows from the columns.

use super::lists::{Run, listed};
use super::{Fit, Reading, Written};
use crate::board::Square;
use crate::read::list::{NO_SQUARE, Place};
use crate::read::token::{Gap, Item, Key, Token, narrow, only, split};
use crate::read::{List, Pairs, Problem};

const HALF: &str = "half a square: there are not as many rows as columns";

impl Run<'_> {
    /// The squares, if the tokens have keys for both axes.
    pub(super) fn keyed(self, tokens: &[Token]) -> Option<Result<Reading, Problem>> {
        let has = |key: &Key| tokens.iter().any(|token| token.key == Some(*key));
        let axes = [([Key::Row, Key::Col], Pairs::RowCol), ([Key::X, Key::Y], Pairs::XY)];
        let Some((keys, pairs)) = axes.into_iter().find(|(keys, _)| keys.iter().all(has)) else {
            return self.keyed(&with_keys(self.text, tokens)?);
        };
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

/// Gives keys to rows and columns that have no labels, but can be nothing else: those of `r2c1`,
/// and the pairs beside names, as in `7. b3 (4, 2)`.
fn with_keys(text: &str, tokens: &[Token]) -> Option<Vec<Token>> {
    let axis = |token: &Token, letter: char, key: Key| match token.item {
        Item::Name { rank, after_piece: None, col: ..26 }
            if token.text(text).to_ascii_lowercase().starts_with(letter) =>
        {
            Some(Token { item: Item::Number(rank.into()), key: Some(key), ..*token })
        }
        _ => None,
    };
    let cell = |two: &[Token]| match two {
        [row, col] if row.end() == col.at as usize => {
            Some([axis(row, 'r', Key::Row)?, axis(col, 'c', Key::Col)?])
        }
        _ => None,
    };
    if let Some(cells) = tokens.chunks(2).map(cell).collect::<Option<Vec<[Token; 2]>>>() {
        return Some(cells.concat()).filter(|keyed| keyed.len() > 2);
    }
    let names = tokens.iter().filter(|token| token.is_name()).count();
    let period = [3, 4].into_iter().find(|period| names > 2 && period * names == tokens.len())?;
    let mut keyed = tokens.to_vec();
    for step in keyed.chunks_mut(period) {
        let mut numbers = step.iter_mut().rev().filter(|token| token.number().is_some());
        numbers.next()?.key = Some(Key::Col);
        numbers.next()?.key = Some(Key::Row);
    }
    Some(keyed)
}
