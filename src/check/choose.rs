//! Which reading of a block its writer meant: the one that is a tour, or else the one that gets
//! farthest.

use super::trial::Trial;
use super::{Fault, Judge};
use crate::read::{Block, Fit, Form, Problem, Setting, Written};

/// With fewer squares than this, numbers can make a tour by chance.
const CHANCE: usize = 12;

/// The best of the readings so far.
#[derive(Default)]
struct Choice {
    /// Of those that the text looks like.
    natural: Option<Trial>,
    /// Of those that only their moves speak for.
    other: Option<Trial>,
    problem: Option<Problem>,
}

impl Judge {
    pub(super) fn choose(&self, block: Block) -> Result<Trial, Problem> {
        let mut choice = Choice::default();
        for reading in block.readings(self.board.as_ref(), self.form) {
            let reading = match reading {
                Ok(reading) => reading,
                Err(problem) => {
                    choice.problem.get_or_insert(problem);
                    continue;
                }
            };
            let has_shape = matches!(reading.written, Written::List { .. } | Written::Grid(_));
            for trial in self.trials(&reading) {
                match trial {
                    Ok(mut trial) => {
                        trial.verdict.notes.splice(..0, reading.notes.iter().cloned());
                        trial.titles.clone_from(&reading.titles);
                        trial.is_flat = matches!(reading.written, Written::Flat(_));
                        if trial.verdict.is_tour() && has_shape && reading.fit == Fit::Natural {
                            return Ok(trial);
                        }
                        choice.weigh(trial, reading.fit, block)?;
                    }
                    Err(problem) if reading.fit == Fit::Natural => {
                        choice.problem.get_or_insert(problem);
                    }
                    Err(_) => {}
                }
                if has_shape && choice.other.as_ref().is_some_and(|other| other.verdict.is_tour()) {
                    return choice.finish(block);
                }
            }
        }
        choice.finish(block)
    }
}

impl Choice {
    /// Keeps a trial that gets farther than those before it. Two different tours are refused.
    fn weigh(&mut self, trial: Trial, fit: Fit, block: Block) -> Result<(), Problem> {
        let is_tour = trial.verdict.is_tour();
        let best = match fit {
            Fit::Natural => &mut self.natural,
            Fit::Possible if trial.is_convincing() => &mut self.other,
            Fit::Remote if is_tour => &mut self.other,
            _ => return Ok(()),
        };
        match best {
            Some(best) if best.verdict.is_tour() => {
                let is_same = (best.verdict.board(), best.verdict.path())
                    == (trial.verdict.board(), trial.verdict.path());
                if is_tour && !is_same {
                    return Err(ambiguity(block, [best, &trial]));
                }
            }
            Some(best) if !is_tour && best.reach >= trial.reach => {}
            _ => *best = Some(trial),
        }
        Ok(())
    }

    fn finish(self, block: Block) -> Result<Trial, Problem> {
        match (self.natural, self.other) {
            (Some(natural), Some(other)) if are_rivals(&natural, &other) => {
                Err(ambiguity(block, [&natural, &other]))
            }
            (Some(natural), Some(other)) => {
                let is_better = other.verdict.is_tour() || other.reach > natural.reach;
                Ok(if is_better && !natural.verdict.is_tour() { other } else { natural })
            }
            (Some(trial), None) | (None, Some(trial)) => Ok(trial),
            (None, None) if block.is_shapeless() => {
                let message = "this could be a grid without its line ends, or a list of squares: \
                               give the grid's size";
                Err(Problem::new(message).at(block.at()).decided_by(Setting::SizeOrForm))
            }
            (None, None) => Err(self
                .problem
                .unwrap_or_else(|| Problem::new("there is no tour here").at(block.at()))),
        }
    }
}

/// Whether what looks like a faulty grid, and may well be one, is faultless when read otherwise.
fn are_rivals(natural: &Trial, other: &Trial) -> bool {
    let (grid, rival) = (&natural.verdict, &other.verdict);
    let is_full = natural.steps == grid.board.square_count()
        && !matches!(grid.fault, Some(Fault::RepeatedNumber(..)));
    let is_likely = natural.is_convincing() || is_full && natural.steps < CHANCE;
    let is_faultless = match rival.fault {
        None => other.form != Form::Grid || other.is_flat,
        Some(Fault::Unfinished) => other.form == Form::List && is_full,
        _ => false,
    };
    natural.form == Form::Grid && !grid.is_tour() && is_likely && is_faultless
}

fn ambiguity(block: Block, [one, other]: [&Trial; 2]) -> Problem {
    let called = |trial: &Trial| {
        let size = format!("{}x{}", trial.verdict.board().rows(), trial.verdict.board().cols());
        match trial.form {
            Form::Grid => format!("a {size} grid of steps"),
            Form::List => "a list of pairs".to_owned(),
            Form::Indices => format!("a list of the numbers of squares on {size}"),
        }
    };
    let either = format!("this could be {} or {}", called(one), called(other));
    let problem = match one.form == other.form {
        true => Problem::new(format!("{either}: give the size")).decided_by(Setting::Size),
        false => Problem::new(format!("{either}: say which"))
            .decided_by(Setting::EitherForm(one.form, other.form)),
    };
    problem.at(block.at())
}
