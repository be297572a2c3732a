//! The numbers that a list gives to its steps, as in `7: (2,1)`.

use super::{Numbers, Reading, Written};
use crate::read::token::{Key, Token, only};

/// Whether most values are different, and few of those from 0 or 1 up are left out.
pub(super) fn is_numbering(values: impl Iterator<Item = Option<u32>>, count: usize) -> bool {
    let mut is_seen = vec![false; count + 1];
    for value in values.flatten() {
        is_seen.get_mut(value as usize).into_iter().for_each(|seen| *seen = true);
    }
    count > 2 && 4 * is_seen.iter().filter(|&&seen| seen).count() > 3 * count
}

/// Takes the steps' numbers out of the tokens, if keys or a fixed period show where they are.
pub(super) fn without_numbers(tokens: &[Token], is_named: bool) -> Option<(Vec<Token>, Vec<u32>)> {
    let is_step = |token: &Token| token.key == Some(Key::Step) && !token.is_name();
    let part = |tokens: &[Token]| {
        let steps: Vec<Option<u32>> =
            tokens.iter().filter(|t| is_step(t)).map(Token::number).collect();
        let is_part =
            steps.len() < tokens.len() && is_numbering(steps.iter().copied(), steps.len());
        let numbers = steps.into_iter().collect::<Option<Vec<u32>>>().filter(|_| is_part)?;
        Some((only(tokens, |token| !is_step(token)), numbers))
    };
    if tokens.iter().any(is_step) {
        return part(tokens);
    }
    // A number goes before a pair, a whole move or an index, or after a pair or a name.
    let places: &[(usize, usize)] =
        if is_named { &[(2, 1)] } else { &[(3, 0), (3, 2), (5, 0), (2, 0)] };
    let &(period, first) = places.iter().find(|&&(period, first)| {
        let values = tokens.iter().skip(first).step_by(period).map(Token::number);
        tokens.len().is_multiple_of(period) && is_numbering(values, tokens.len() / period)
    })?;
    let mut tokens = tokens.to_vec();
    tokens.iter_mut().skip(first).step_by(period).for_each(|token| token.key = Some(Key::Step));
    part(&tokens)
}

/// Gives a reading its steps' numbers, if there is one for each square.
pub(super) fn number(reading: &mut Reading, numbers: &[u32]) {
    if let Written::List { list, .. } | Written::Indices(list) = &reading.written
        && list.len() == numbers.len()
    {
        reading.numbers = Numbers::Each(numbers.to_vec());
    }
}
