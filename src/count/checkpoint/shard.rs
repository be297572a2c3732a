//! One share of a count.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::run::error::{Error, invalid};

/// One of the shares into which a count is cut, to run anywhere and be [merged](crate::merge).
/// It is written as `2/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    of: u32,
}

impl Shard {
    /// The whole count, as one shard.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// The most shards that a count can have.
    pub const MAX_COUNT: u32 = 4096;

    /// Shard `number` of `of`, counted from 1.
    pub fn new(number: u32, of: u32) -> Result<Self, Error> {
        let is_valid = (1..=of).contains(&number) && of <= Self::MAX_COUNT;
        if is_valid {
            Ok(Self { number, of })
        } else {
            Err(invalid!("a shard is I/N, with I from 1 to N, and N at most {}", Self::MAX_COUNT))
        }
    }

    pub(crate) fn number(self) -> u32 {
        self.number
    }

    pub(crate) fn of(self) -> u32 {
        self.of
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let (number, of) = numbers.unwrap_or_default();
        Self::new(number, of)
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
