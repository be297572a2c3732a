//! The flags of Warnsdorff's rule.

use clap::{Args, ValueEnum};
use destrier::{Rule, TieBreak};

#[derive(Args)]
#[command(next_help_heading = "Warnsdorff's rule")]
pub(super) struct RuleFlags {
    /// A tie goes to the first of these moves. As (down, right), the digits 1 to 8 are (-1,-2)
    /// (-2,-1) (-2,1) (-1,2) (1,-2) (2,-1) (2,1) (1,2)
    #[arg(long, value_name = "DIGITS", default_value = "12345678", value_parser = read_order)]
    order: Rule,
    /// What settles a tie before the order does
    #[arg(long, value_name = "HOW", value_enum, default_value = "order", ignore_case = true)]
    tie_break: TieBreakFlag,
    /// The seed of --tie-break random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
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
    pub(super) fn rule(&self) -> Rule {
        self.order.with_tie_break(match self.tie_break {
            TieBreakFlag::Order => TieBreak::Order,
            TieBreakFlag::Pohl => TieBreak::Pohl,
            TieBreakFlag::Centre => TieBreak::Centre,
            TieBreakFlag::Random => TieBreak::Random(self.seed),
        })
    }
}

fn read_order(text: &str) -> Result<Rule, destrier::Error> {
    let digits =
        text.bytes().filter(|byte| !b", ".contains(byte)).map(|byte| byte.wrapping_sub(b'0'));
    Rule::new()
        .with_order(digits.collect::<Vec<u8>>().try_into().or(Err(destrier::Error::BadOrder))?)
}
