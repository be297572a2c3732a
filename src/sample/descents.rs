//! Random tours of a narrow board, from the layers of one sweep or of several.

use itertools::Itertools;
use num_bigint::BigUint;

use super::wanted::{Wanted, lack_of_memory, out_of_reach};
use crate::board::Square;
use crate::engine::sweep::descent::Descent;
use crate::engine::sweep::{Ends, Job};
use crate::question::Kind;
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// The most memory that the layers may need, on any machine. They take up to twice that, if they may.
const MOST_BYTES: usize = 2 << 30;

/// Ordering a square and weighing its layer costs about as much as this many states.
const SQUARE_STATES: f64 = 2000.0;

/// Paths with a free end have up to this many times the states that are forecast, and others as
/// many times fewer.
const DOUBT: f64 = 30.0;

/// Sweeps that share no path, and have every path that is wanted.
pub(super) struct Descents {
    descents: Vec<(Ends, Descent)>,
    weight: BigUint,
}

impl Descents {
    /// None if there is no tour. Sweeps of more than so many states are out of reach.
    pub(super) fn new(
        wanted: &Wanted,
        states: f64,
        watcher: &dyn Watcher,
    ) -> Result<Option<Self>, Error> {
        let (firsts, lasts) = (&wanted.firsts, &wanted.lasts);
        let only = |ends: Ends| Self::of(wanted, [ends].into_iter(), states, watcher);
        if let ([_, _, ..], &[last]) = (&firsts[..], &lasts[..]) {
            let others = Vec::from_iter(firsts.iter().copied().filter(|&first| first != last));
            return only(Ends { anchor: Some(last), others });
        } else if firsts.len() > 2 {
            let others = firsts.iter().merge(lasts).dedup().copied().collect();
            match only(Ends { anchor: None, others })? {
                Some(loose) if !loose.keeps_enough(wanted, watcher)? => {}
                loose => return Ok(loose),
            }
        }
        let from = |&first: &Square| {
            let others = lasts.iter().filter(|&&last| last != first && wanted.admits(first, last));
            Ends { anchor: Some(first), others: others.copied().collect() }
        };
        Self::of(wanted, firsts.iter().map(from), states, watcher)
    }

    fn of(
        wanted: &Wanted,
        ends: impl ExactSizeIterator<Item = Ends>,
        states: f64,
        watcher: &dyn Watcher,
    ) -> Result<Option<Self>, Error> {
        let (board, sweeps) = (&wanted.board, ends.len() as f64);
        let share = states / sweeps - board.square_count() as f64 * SQUARE_STATES;
        let (mut descents, bytes) = (Vec::new(), watcher.cache_size().min(2 * MOST_BYTES));
        for ends in ends {
            let job = Job::new(board, Some(ends.clone()));
            let is_near = |log_states: f64| log_states.exp() <= DOUBT * share;
            if share < 0.0 || !job.log_states().is_ok_and(is_near) {
                return Err(out_of_reach(board));
            }
            let most = [share, MOST_BYTES as f64 / sweeps];
            match Descent::new(&job, most, bytes / sweeps as usize, watcher) {
                Ok(Some(descent)) => descents.push((ends, descent)),
                Err(Error::Memory { .. }) if bytes < 2 * MOST_BYTES => {
                    return Err(lack_of_memory(None));
                }
                Ok(None) | Err(Error::Memory { .. } | Error::OutOfReach(_)) => {
                    return Err(out_of_reach(board));
                }
                Err(error) => return Err(error),
            }
        }
        let weight: BigUint = descents.iter().map(|(_, descent)| descent.weight()).sum();
        Ok((weight.bits() > 0).then_some(Self { descents, weight }))
    }

    fn keeps_enough(&self, wanted: &Wanted, watcher: &dyn Watcher) -> Result<bool, Error> {
        let is_any = !wanted.question.has_chosen_starts() && wanted.question.kind() == Kind::All;
        Ok(is_any || wanted.keeps_some(|dice| self.attempt(wanted, dice, watcher))?)
    }

    /// A path or none for each of the dice, which first choose a sweep by its weight.
    pub(super) fn attempt(
        &self,
        wanted: &Wanted,
        dice: &mut [Dice],
        watcher: &dyn Watcher,
    ) -> Result<Vec<Option<Vec<Square>>>, Error> {
        let chosen: Vec<usize> = dice.iter_mut().map(|dice| self.choose(dice)).collect();
        let mut paths = vec![None; dice.len()];
        for (index, (ends, descent)) in self.descents.iter().enumerate() {
            let numbers = Vec::from_iter((0..dice.len()).filter(|&own| chosen[own] == index));
            if numbers.is_empty() {
                continue;
            }
            let own = dice.iter_mut().zip(&chosen).filter(|&(_, &own)| own == index);
            let draws = own.map(|(dice, _)| |bound: u64| dice.below_wide(bound.into()) as u64);
            for (number, path) in numbers.into_iter().zip(descent.walk(draws, watcher)?) {
                paths[number] = path.map(|path| oriented(wanted, ends, path, &mut dice[number]));
            }
        }
        Ok(paths)
    }

    fn choose(&self, dice: &mut Dice) -> usize {
        let (draw, mut passed) = (dice.below_big(&self.weight), BigUint::ZERO);
        let is_passed = |(_, descent): &&(Ends, Descent)| {
            passed += descent.weight();
            passed <= draw
        };
        self.descents.iter().take_while(is_passed).count()
    }
}

/// A sweep's path has no direction. Its anchor gives it one, or else a coin.
fn oriented(wanted: &Wanted, ends: &Ends, mut path: Vec<Square>, dice: &mut Dice) -> Vec<Square> {
    let is_reversed = match ends.anchor {
        Some(anchor) if wanted.lasts == [anchor] => path[0] == anchor,
        Some(anchor) => path[0] != anchor,
        None => dice.below(2) == 1,
    };
    if is_reversed {
        path.reverse();
    }
    path
}
