//! Single paths, on a board of any size: the route of Warnsdorff's [`rule`], one [`tour`] or the
//! reason why there is none, a [`hint`] for a game, and the [`longest`] path.

pub(crate) mod hint;
pub(crate) mod longest;
pub(crate) mod rule;
#[cfg(test)]
mod tests;
pub(crate) mod tour;
mod turns;
