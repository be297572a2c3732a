//! The piece that makes the tour.

use std::array;
use std::fmt::{self, Display};
use std::str::FromStr;

use itertools::Itertools;

use super::square::MAX_SIDE;
use crate::run::error::{Error, invalid};

/// A leaper: a piece that jumps so many squares one way and so many the other, in all eight ways.
/// It may have several such leaps.
///
/// It parses from a name or from its leaps, and displays as its leaps.
///
/// ```
/// use destrier::Piece;
///
/// assert_eq!("king".parse::<Piece>()?, Piece::new([(1, 1), (1, 0)])?);
/// assert_eq!("fiveleaper".parse::<Piece>()?.to_string(), "0:5,3:4");
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Each as its short side and its long one, in ascending order, and then zeros.
    leaps: [(u16, u16); Self::MAX_LEAPS],
}

/// One move of a piece, before any edge has its say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub(crate) down: i16,
    pub(crate) right: i16,
}

const NAMED: [(&str, &[(u16, u16)]); 8] = [
    ("knight", &[(1, 2)]),
    ("wazir", &[(0, 1)]),
    ("king", &[(0, 1), (1, 1)]),
    ("camel", &[(1, 3)]),
    ("zebra", &[(2, 3)]),
    ("giraffe", &[(1, 4)]),
    ("antelope", &[(3, 4)]),
    ("fiveleaper", &[(0, 5), (3, 4)]),
];

impl Piece {
    /// The most different leaps that a piece can have.
    const MAX_LEAPS: usize = 8;

    /// The piece of a new board.
    pub const KNIGHT: Self = {
        let mut leaps = [(0, 0); Self::MAX_LEAPS];
        leaps[0] = NAMED[0].1[0];
        Self { leaps }
    };

    /// The piece with these leaps, of which at most eight may differ. Their order, and that of each
    /// one's sides, does not matter.
    pub fn new(leaps: impl IntoIterator<Item = (u16, u16)>) -> Result<Self, Error> {
        let given = leaps.into_iter().map(|(one, other)| (one.min(other), one.max(other)));
        let given = given.sorted_unstable().dedup().collect_vec();
        match given[..] {
            [] => Err(invalid!("a piece needs a leap")),
            [(0, 0), ..] => Err(invalid!("a leap of 0:0 is no move")),
            _ if given.len() > Self::MAX_LEAPS => {
                Err(invalid!("a piece has at most {} different leaps", Self::MAX_LEAPS))
            }
            _ if given.iter().any(|&(_, long)| long >= MAX_SIDE) => {
                Err(invalid!("a leap must be shorter than {MAX_SIDE} squares"))
            }
            _ => Ok(Self { leaps: array::from_fn(|at| given.get(at).copied().unwrap_or((0, 0))) }),
        }
    }

    /// The leaps in ascending order, each as its short side and its long one.
    pub fn leaps(self) -> impl Iterator<Item = (u16, u16)> + Clone {
        self.leaps.into_iter().take_while(|&leap| leap != (0, 0))
    }

    /// The names that a piece can be given by.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.into_iter().map(|(name, _)| name)
    }

    /// What to call it in a sentence: its name, or `leaper` if it has none.
    pub fn noun(self) -> &'static str {
        let is_this = |(_, leaps): &(&str, &[(u16, u16)])| self.leaps().eq(leaps.iter().copied());
        NAMED.into_iter().find(is_this).map_or("leaper", |(name, _)| name)
    }

    /// The moves, in the order of the digits that name them in a move order: those that go up,
    /// then level, then down, each from left to right. The knight's are
    ///
    /// ```text
    /// . 2 . 3 .
    /// 1 . . . 4
    /// . . N . .
    /// 5 . . . 8
    /// . 6 . 7 .
    /// ```
    pub(crate) fn steps(self) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        for (short, long) in self.leaps().map(|(short, long)| (short as i16, long as i16)) {
            for (down, right) in [(short, long), (long, short)] {
                let ways = [(down, right), (down, -right), (-down, right), (-down, -right)];
                steps.extend(ways.map(|(down, right)| Step { down, right }));
            }
        }
        steps.sort_unstable_by_key(|step| (step.down.signum(), step.right, step.down));
        steps.dedup();
        steps
    }
}

impl Default for Piece {
    fn default() -> Self {
        Self::KNIGHT
    }
}

impl Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.leaps().map(|(short, long)| format!("{short}:{long}")).join(","))
    }
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if let Some((_, leaps)) = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Self::new(leaps.iter().copied());
        }
        // A side too long for the type is too long for any board.
        let side = |side: &str| Some(side.trim().parse::<u64>().ok()?.min(u16::MAX.into()) as u16);
        let leap = |leap: &str| leap.split_once(':').and_then(|(a, b)| side(a).zip(side(b)));
        let leaps: Option<Vec<(u16, u16)>> = text.split(',').map(leap).collect();
        Self::new(leaps.ok_or_else(|| {
            invalid!("a piece is leaps like 0:3,2:2, or one of {}", Self::names().join(", "))
        })?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_is_read_from_its_name_or_its_leaps() {
        let read =
            |text: &str| text.parse::<Piece>().map(|piece| (piece.noun(), piece.to_string()));
        assert_eq!(read("2:1").unwrap(), ("knight", "1:2".to_owned()));
        assert_eq!(read(" King ").unwrap(), ("king", "0:1,1:1".to_owned()));
        assert_eq!(read("2:2, 3:0,0:3").unwrap(), ("leaper", "0:3,2:2".to_owned()));
        let nine = "0:1,0:2,0:3,0:4,0:5,0:6,0:7,0:8,0:9";
        for text in ["", "rook", "0:0", "1:2,", "1", "1:2:3", "-1:2", "1:2000", "1:99999", nine] {
            assert!(matches!(read(text), Err(Error::Invalid(_))), "{text}");
        }
    }

    #[test]
    fn a_leap_goes_in_every_different_way() {
        let moves = |name: &str| name.parse::<Piece>().unwrap().steps().len();
        assert_eq!(["knight", "wazir", "1:1", "king", "fiveleaper"].map(moves), [8, 4, 4, 8, 12]);
    }
}
