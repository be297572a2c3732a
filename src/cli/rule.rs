//! The flags of Warnsdorff's rule.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use destrier::{Board, Rule, TieBreak};

use super::resources::SearchFlags;

#[derive(Args)]
#[command(next_help_heading = "Warnsdorff's rule")]
pub(super) struct RuleFlags {
    /// A tie goes to the first of these moves. As (down, right), the knight's digits 1 to 8 are
    /// (-1,-2) (-2,-1) (-2,1) (-1,2) (1,-2) (2,-1) (2,1) (1,2) [default: 12345678]
    #[arg(long, value_name = "DIGITS", value_parser = read_order)]
    order: Option<Rule>,
    /// What settles a tie before the order does
    #[arg(long, value_name = "HOW", value_enum, default_value = "order", ignore_case = true)]
    tie_break: TieBreakFlag,
    /// The seed of the rule's draws [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum TieBreakFlag {
    /// Nothing else
    Order,
    /// The fewest exits one move further on
    Pohl,
    /// The farthest from the centre
    #[value(alias = "center")]
    Centre,
    /// A seeded draw
    Random,
}

impl RuleFlags {
    /// The rule, unless its order does not suit the board's piece.
    pub(super) fn rule(&self, board: &Board) -> Result<Rule> {
        let rule = self
            .order
            .unwrap_or_default()
            .with_tie_break(match self.tie_break {
                TieBreakFlag::Order => TieBreak::Order,
                TieBreakFlag::Pohl => TieBreak::Pohl,
                TieBreakFlag::Centre => TieBreak::Centre,
                TieBreakFlag::Random => TieBreak::Random,
            })
            .with_seed(self.seed.unwrap_or(0));
        rule.check(board).context("--order")?;
        Ok(rule)
    }

    /// Says so if the rule has no use for the seed that was given. `users` are the flags that do.
    pub(super) fn note_idle_seed(&self, search: &SearchFlags, users: &str) {
        if self.seed.is_some() && self.tie_break != TieBreakFlag::Random {
            search.note(format_args!("--seed does nothing without {users}"));
        }
    }
}

fn read_order(text: &str) -> Result<Rule, destrier::Error> {
    let digits =
        text.bytes().filter(|byte| !b", ".contains(byte)).map(|byte| byte.wrapping_sub(b'0'));
    Rule::new().with_move_order(&digits.collect::<Vec<u8>>())
}
