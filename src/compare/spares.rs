//! The ways to leave out squares, so that those kept could be a path of a given length.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::board::{Board, Colouring, Square, SquareSet};
use crate::run::dice::Dice;

pub(super) struct Spares<'a> {
    board: &'a Board,
    reached: &'a SquareSet,
    /// For the start's colour and then the other: its squares but the start, and how many of them
    /// are spare. Without colours all count as the start's. There are none if a colour is short.
    colours: Option<[(Vec<Square>, usize); 2]>,
}

impl<'a> Spares<'a> {
    /// For a path of `length` of the squares `reached`, from `start`.
    pub(super) fn new(
        board: &'a Board,
        colouring: Option<&Colouring>,
        reached: &'a SquareSet,
        start: Square,
        length: usize,
    ) -> Self {
        let is_alike = |&square: &Square| colouring.is_none_or(|c| c.are_alike(square, start));
        let (alike, others): (Vec<Square>, Vec<Square>) =
            reached.iter().filter(|&s| s != start).partition(is_alike);
        let unlike = if colouring.is_some() { length / 2 } else { 0 };
        let spare =
            alike.len().checked_sub(length - 1 - unlike).zip(others.len().checked_sub(unlike));
        Self { board, reached, colours: spare.map(|spare| [(alike, spare.0), (others, spare.1)]) }
    }

    /// How many ways there are, or the largest number if they are more.
    pub(super) fn ways(&self) -> u64 {
        let choices = |(squares, spare): &(Vec<Square>, usize)| {
            let (all, fewer) = (squares.len() as u64, (*spare).min(squares.len() - spare) as u64);
            (0..fewer)
                .try_fold(1_u64, |ways, taken| Some(ways.checked_mul(all - taken)? / (taken + 1)))
        };
        let product = |[one, other]: &[_; 2]| choices(one)?.checked_mul(choices(other)?);
        self.colours.as_ref().map_or(Some(0), product).unwrap_or(u64::MAX)
    }

    /// The squares kept, for each way.
    pub(super) fn every_way(&self) -> impl Iterator<Item = SquareSet> + '_ {
        let pairs = self.colours.iter().flat_map(|[(alike, some), (others, more)]| {
            choices(alike, *some).flat_map(move |one| {
                choices(others, *more).map(move |other| [&one[..], &other].concat())
            })
        });
        pairs.map(|spares| self.reached.clone().without(spares))
    }

    /// The squares kept by one way that is likely to have a path: those with the fewest moves go,
    /// unless that makes dead ends. Later attempts choose more by chance.
    pub(super) fn likely_way(&self, attempt: u64) -> SquareSet {
        let (mut kept, mut dice) = (self.reached.clone(), Dice::new(attempt));
        let Some(colours) = &self.colours else { return kept };
        let mut spare = [colours[0].1, colours[1].1];
        let side =
            |square: Square| (0..2).find(|&side| colours[side].0.binary_search(&square).is_ok());
        let mut entry = |kept: &SquareSet, square: Square| {
            let worth = self.worth(kept, square);
            Reverse((worth + dice.below(2 + 2 * attempt as usize), worth, square))
        };
        let candidates = colours.iter().filter(|colour| colour.1 > 0).flat_map(|colour| &colour.0);
        let mut queue: BinaryHeap<_> = candidates.map(|&square| entry(&kept, square)).collect();
        while let Some(Reverse((_, worth, square))) = queue.pop().filter(|_| spare != [0; 2]) {
            match side(square).filter(|&side| spare[side] > 0 && kept.contains(square)) {
                None => {}
                Some(_) if self.worth(&kept, square) > worth => queue.push(entry(&kept, square)),
                Some(side) => {
                    kept.remove(square);
                    spare[side] -= 1;
                    queue.extend(
                        self.board.neighbours_in(&kept, square).map(|next| entry(&kept, next)),
                    );
                }
            }
        }
        kept
    }

    /// How much a path would miss `square`.
    fn worth(&self, kept: &SquareSet, square: Square) -> usize {
        let moves = |square: Square| self.board.neighbours_in(kept, square).count();
        let stranded = self.board.neighbours_in(kept, square).filter(|&next| moves(next) <= 2);
        if moves(square) < 2 { moves(square) } else { 8 * moves(square) + 64 * stranded.count() }
    }
}

/// Every choice of `count` of `squares`.
fn choices(squares: &[Square], count: usize) -> impl Iterator<Item = Vec<Square>> + '_ {
    // The last place that can still move on does, and those after it follow close behind.
    let next = move |places: &Vec<usize>| {
        let moved = (0..count).rfind(|&index| places[index] + count - index < squares.len())?;
        Some(places[..moved].iter().copied().chain(places[moved] + 1..).take(count).collect())
    };
    let places = std::iter::successors(Some((0..count).collect()), next);
    places.map(|places| places.into_iter().map(|place| squares[place]).collect())
}
