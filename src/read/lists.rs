//! A block as squares in the order of their visits: names, pairs or indices, with or without the
//! numbers of their steps.

use std::borrow::Cow;

use itertools::Itertools;
use strum::{Display, EnumMessage, EnumString, VariantArray};

use super::block::{Block, are_named};
use super::problem::Problem;
use super::squares::{List, NO_SQUARE, Pairs, Place, are_joined};
use super::token::{Gap, Item, Key, Token, narrow, only};
use crate::board::Square;

/// How a tour is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, EnumMessage)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Form {
    /// Squares in the order of their visits, as names or pairs
    List,
    /// The board, with the number of its step on each square
    Grid,
    /// Squares in the order of their visits, numbered in reading order from 0 or 1
    Indices,
}

/// One way to read a block as a list.
pub(crate) struct Listing {
    pub(crate) list: List,
    pub(crate) form: Form,
    /// The numbers that the writer gave to the steps, if each has one.
    pub(crate) numbers: Option<Vec<u32>>,
    /// Whether it is what the text looks like, and not only what it may be.
    pub(crate) is_natural: bool,
    /// Whether the text itself says which number of a pair is the row.
    pub(crate) names_rows: bool,
    pub(crate) note: Option<&'static str>,
}

impl Listing {
    fn natural(list: List) -> Self {
        let (list, form) = (list.into_path(), Form::List);
        Self { list, form, numbers: None, is_natural: true, names_rows: false, note: None }
    }

    fn possible(list: List, note: Option<&'static str>) -> Self {
        Self { is_natural: false, note, ..Self::natural(list) }
    }
}

impl Block<'_> {
    /// Whether it has the looks of a list more than of a grid.
    pub(crate) fn looks_listed(self) -> bool {
        let tokens = self.tokens();
        are_named(&with_whole_names(tokens))
            || tokens.iter().any(|token| matches!(token.key, Some(Key::Col | Key::Y)))
            || tokens.len() > 1 && is_paired(&tokens[tokens.len() % 2..])
    }

    /// Each way to read it as a list, on a board with `cols` if that is known. The likeliest comes
    /// first, and so does the failure that is best to tell.
    pub(crate) fn listings(self, cols: Option<u16>) -> Vec<Result<Listing, Problem>> {
        let tokens = with_whole_names(self.tokens());
        let reader = Reader { text: self.text, cols, is_named: are_named(&tokens) };
        let bodies = below_size(&tokens).into_iter().chain([&tokens[..]]);
        bodies.flat_map(|tokens| reader.numbered(tokens)).collect()
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    cols: Option<u16>,
    is_named: bool,
}

impl Reader<'_> {
    fn numbered(self, tokens: &[Token]) -> Vec<Result<Listing, Problem>> {
        let Some((rest, numbers)) = without_numbers(tokens, self.is_named) else {
            return self.listings(tokens);
        };
        let mut listings = self.listings(&rest);
        for listing in listings.iter_mut().flatten().filter(|l| l.list.len() == numbers.len()) {
            listing.numbers = Some(numbers.clone());
        }
        if tokens.iter().all(|token| token.key != Some(Key::Step)) && !self.is_named {
            listings.extend(self.listings(tokens));
        }
        listings
    }

    fn listings(self, tokens: &[Token]) -> Vec<Result<Listing, Problem>> {
        if let Some(listing) = self.by_keys(&with_r1c1_keys(self.text, tokens)) {
            return vec![listing];
        } else if self.is_named {
            return vec![self.names(tokens)];
        }
        let mut listings = vec![self.pairs(tokens)];
        // As in `[0][1]`, or with a line for each number.
        if listings[0].is_err() && tokens.len().is_multiple_of(2) {
            let bare = Vec::from_iter(tokens.iter().map(|&t| Token { gap: Gap::empty(), ..t }));
            listings.push(self.list(&bare).map(|list| Listing::possible(list, None)));
        }
        let digits = |token: Token| {
            let number = narrow(token.number().filter(|_| token.len == 2)?);
            Some(Place::Pair(number / 10, number % 10))
        };
        if let Ok(list) = self.each(tokens, digits) {
            listings.push(Ok(Listing::possible(list, Some("each number's two digits are a pair"))));
        }
        let indices = self.each(tokens, |token| token.number().map(Place::Index));
        listings.push(
            indices.map(|list| Listing { form: Form::Indices, ..Listing::possible(list, None) }),
        );
        listings
    }

    fn list(self, tokens: &[Token]) -> Result<List, Problem> {
        List::read(self.text, tokens, self.cols)
    }

    /// A square for each token.
    fn each(
        self,
        tokens: &[Token],
        place: impl Fn(Token) -> Option<Place>,
    ) -> Result<List, Problem> {
        tokens.iter().try_fold(List::default(), |mut list, &token| {
            let place = place(token).ok_or_else(|| token.is(self.text, "no square's number"))?;
            list.push(self.text, token, place).map(|()| list)
        })
    }

    fn pairs(self, tokens: &[Token]) -> Result<Listing, Problem> {
        let list = self.list(tokens)?;
        let is_line = tokens.iter().skip(1).all(|token| !token.follows(Gap::LINE | Gap::BRACKET));
        // A long line of different numbers is no list of pairs, which would repeat their rows.
        let is_varied = || is_numbering(tokens.iter().map(Token::number), tokens.len());
        Ok(match is_paired(tokens) || is_line && (tokens.len() <= 8 || !is_varied()) {
            true => Listing::natural(list),
            false => Listing::possible(list, Some("read as pairs; --as grid reads it as a grid")),
        })
    }

    /// A number before a name is its move's, unless it is the second of a pair.
    fn names(self, tokens: &[Token]) -> Result<Listing, Problem> {
        let is_number = |index: usize| tokens.get(index).is_some_and(|t| t.number().is_some());
        let is_name = |index: usize| tokens.get(index).is_some_and(Token::is_name);
        let is_label = |i: usize| is_number(i) && !is_number(i.wrapping_sub(1)) && is_name(i + 1);
        let unlabelled = (0..tokens.len()).filter(|&i| !is_label(i)).map(|i| tokens[i]);
        let squares = self.table(tokens).unwrap_or_else(|| Ok(unlabelled.collect()))?;
        let mut listing = Listing::natural(self.list(&squares)?);
        if is_label(0) && tokens[0].number() == Some(0) {
            listing.numbers = Some((0..listing.list.len() as u32).collect());
        }
        Ok(listing)
    }

    /// The squares of a table with a step on each line. A line may name its square several times,
    /// and the one before or after it too. Its numbers are other columns.
    fn table(self, tokens: &[Token]) -> Option<Result<Vec<Token>, Problem>> {
        let square = |name: &Token| match name.item {
            Item::Name { col, after_piece, rank } => {
                Some((after_piece.map_or(col, u16::from), rank))
            }
            _ => None,
        };
        let names = |line: &[Token]| {
            let names = line.iter().copied().filter(Token::is_name).unique_by(square);
            let names = Vec::from_iter(names.take(3));
            (matches!(names.len(), 1..=2) && line.iter().all(Token::is_value)).then_some(names)
        };
        let rows = lines(tokens).map(names).collect::<Option<Vec<_>>>().filter(|r| r.len() > 2)?;
        let is_chain =
            rows[1].iter().any(|name| rows[0].iter().any(|own| square(own) == square(name)))
                && rows[1].len() > 1;
        let mut path = rows[0].clone();
        for row in &rows[1..] {
            let is_new = |name: &&Token| !is_chain || square(name) != path.last().and_then(square);
            match Vec::from_iter(row.iter().filter(is_new).copied()) {
                new if is_chain && new.len() > 1 => {
                    return Some(Err(new[0].is(self.text, "not where the move before it ended")));
                }
                new => path.extend(new),
            }
        }
        Some(Ok(path))
    }

    /// The squares, if labels or a header give both their axes.
    fn by_keys(self, tokens: &[Token]) -> Option<Result<Listing, Problem>> {
        let has =
            |key: &Key| tokens.iter().any(|token| token.key == Some(*key) && !token.is_name());
        let axes = [([Key::Row, Key::Col], Pairs::RowCol), ([Key::X, Key::Y], Pairs::XY)];
        let (keys, pairs) = axes.into_iter().find(|(keys, _)| keys.iter().all(has))?;
        Some(self.by_axes(tokens, keys).and_then(|list| match tokens.iter().any(Token::is_name) {
            true => self.named_twice(tokens, &list),
            false => {
                let names_rows = pairs == Pairs::RowCol;
                Ok(Listing { names_rows, ..Listing::natural(list.with_pairs(pairs)) })
            }
        }))
    }

    /// Other values may share a line with a square, but no line may be left unread.
    fn by_axes(self, tokens: &[Token], [one, other]: [Key; 2]) -> Result<List, Problem> {
        const HALF: &str = "half a square: there are not as many rows as columns";
        if let Some(line) = lines(tokens).find(|line| line.iter().all(|t| t.key.is_none())) {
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

    /// The names of squares that have pairs too. However they count, their leaps must agree.
    fn named_twice(self, tokens: &[Token], pairs: &List) -> Result<Listing, Problem> {
        let leap = |(from, to): (Square, Square)| {
            let sides = [from.row().abs_diff(to.row()), from.col().abs_diff(to.col())];
            [sides[0].min(sides[1]), sides[0].max(sides[1])]
        };
        let leaps = |list: &List| {
            Vec::from_iter(list.places(list.extent()).flatten().tuple_windows().map(leap))
        };
        let names = Vec::from_iter(only(tokens, Token::is_name));
        let list = self.list(&names)?;
        let (named, paired) = (leaps(&list), leaps(pairs));
        match (0..named.len().max(paired.len())).find(|&step| named.get(step) != paired.get(step)) {
            Some(step) => {
                let what = "not as far from the square before as its row and column are";
                Err(names[(step + 1).min(names.len() - 1)].is(self.text, what))
            }
            None => Ok(Listing::natural(list)),
        }
    }
}

fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|_, next| !next.follows(Gap::LINE))
}

/// The tokens after a first line that gives the number of squares or moves, or the board's sides.
fn below_size(tokens: &[Token]) -> Option<&[Token]> {
    let (first, rest) = tokens.split_at(lines(tokens).next()?.len());
    let size = match first {
        [count] => count.number()?,
        [rows, cols] if !cols.follows(Gap::COMMA) => rows.number()?.checked_mul(cols.number()?)?,
        _ => return None,
    } as usize;
    let is_size = size == rest.len() && size > 8 || [2 * size, 2 * size + 2].contains(&rest.len());
    // The tour's own first step would be set apart from the next, as the others are.
    let is_apart = !rest.first()?.follows(Gap::COMMA | Gap::ARROW);
    (is_size && is_apart && (first.len() == 1 || size > 8 && rest.len() != 2 * size + 2))
        .then_some(rest)
}

/// Whether punctuation sets numbers apart in twos, as in `(1 1)->(3 2)`, `1,1 3,2` or `1/1, 3/2`.
fn is_paired(tokens: &[Token]) -> bool {
    let is_pair = |(index, pair): (usize, &[Token])| match pair {
        [one, other] if one.number().and(other.number()).is_some() && are_joined(one, other) => {
            index == 0 || one.follows(Gap::LINE | Gap::BRACKET | Gap::ARROW) || one.gap != other.gap
        }
        _ => false,
    };
    let arrows = tokens.iter().filter(|t| t.follows(Gap::ARROW) && !t.follows(Gap::LINE)).count();
    4 * arrows > tokens.len() || tokens.chunks(2).enumerate().all(is_pair)
}

/// Whether most values are different, and few of those from 0 or 1 up are left out.
fn is_numbering(values: impl Iterator<Item = Option<u32>>, count: usize) -> bool {
    let mut is_seen = vec![false; count + 1];
    for value in values.flatten() {
        is_seen.get_mut(value as usize).into_iter().for_each(|seen| *seen = true);
    }
    count > 2 && 4 * is_seen.iter().filter(|&&seen| seen).count() > 3 * count
}

/// Takes the steps' numbers out of the tokens, if keys or a fixed period show where they are.
fn without_numbers(tokens: &[Token], is_named: bool) -> Option<(Vec<Token>, Vec<u32>)> {
    let is_step = |token: &Token| token.key == Some(Key::Step) && !token.is_name();
    let mut tokens = Cow::Borrowed(tokens);
    if !tokens.iter().any(is_step) {
        // A number goes before a pair, a whole move or an index, or after a pair or a name.
        let places: &[(usize, usize)] =
            if is_named { &[(2, 1)] } else { &[(3, 0), (3, 2), (5, 0), (2, 0)] };
        let &(period, first) = places.iter().find(|&&(period, first)| {
            let values = tokens.iter().skip(first).step_by(period).map(Token::number);
            tokens.len().is_multiple_of(period) && is_numbering(values, tokens.len() / period)
        })?;
        for token in tokens.to_mut().iter_mut().skip(first).step_by(period) {
            token.key = Some(Key::Step);
        }
    }
    let steps = tokens.iter().filter(|token| is_step(token)).map(Token::number);
    let numbers = steps.clone().collect::<Option<Vec<u32>>>()?;
    let is_part = numbers.len() < tokens.len() && is_numbering(steps, numbers.len());
    is_part.then(|| (only(&tokens, |token| !is_step(token)).collect(), numbers))
}

/// Joins names that were written in two parts, like `('a', 1)`, and drops the piece of `N a1`.
fn with_whole_names(tokens: &[Token]) -> Cow<'_, [Token]> {
    if 3 * tokens.iter().filter(|token| token.is_letter()).count() < tokens.len() {
        return tokens.into();
    }
    let mut tokens = tokens.to_vec();
    for index in 1..tokens.len() {
        let (letter, next) = (tokens[index - 1], tokens[index]);
        let Item::Letter(col) = letter.item else { continue };
        if let Some(rank) = next.number() {
            let item = Item::Name { col: col.into(), after_piece: None, rank: narrow(rank) };
            tokens[index - 1].item = item;
            tokens[index].item = Item::Label;
        } else if next.is_name() {
            tokens[index - 1].item = Item::Label;
        }
    }
    only(&tokens, |token| token.item != Item::Label).collect()
}

/// Makes the halves of each `r2c1` a row and a column.
fn with_r1c1_keys<'a>(text: &str, tokens: &'a [Token]) -> Cow<'a, [Token]> {
    let axis = |token: &Token, letters: [char; 2], key: Key| match token.item {
        Item::Name { rank, col: ..26, .. } if token.text(text).starts_with(letters) => {
            Some(Token { item: Item::Number(rank.into()), key: Some(key), ..*token })
        }
        _ => None,
    };
    let cell = |two: &[Token]| match two {
        [row, col] if row.end() == col.at as usize => {
            Some([axis(row, ['r', 'R'], Key::Row)?, axis(col, ['c', 'C'], Key::Col)?])
        }
        _ => None,
    };
    let cells = tokens.chunks(2).map(cell).collect::<Option<Vec<[Token; 2]>>>();
    cells.filter(|cells| cells.len() > 1).map_or(tokens.into(), |cells| cells.concat().into())
}
