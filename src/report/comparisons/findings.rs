//! What a comparison shows, in sentences.

use super::worst_tie;
use crate::board::{Board, Square};
use crate::report::{Grouped, table};
use crate::warnsdorff::{Score, Study};

/// What the columns of one board's table mean.
pub(super) fn legend(study: &Study, scores: &[Score], shows_ties: bool) -> String {
    let mut text = "Lengths are in squares.".to_owned();
    if shows_ties {
        text += " From `paths` on, the columns take every way to break the plain rule's ties: \
                 `chance` takes each as a fair draw";
        text += &match orders(study) {
            Some(all) => format!(
                ", and `orders` is how many of the {} move orders give a tour.",
                Grouped(all)
            ),
            None => ".".to_owned(),
        };
    }
    if scores.iter().any(|score| score.ties.is_none() && !score.is_cut_short) {
        text += if shows_ties { " From some starts the ties" } else { " The rule's ties" };
        text += " are too many to follow.";
    }
    if study.has_trials {
        text += " `trials` are runs of the plain rule with fair ties, and `finished` those that are tours.";
    }
    text
}

/// How many move orders the piece has, unless they are too many to try.
pub(super) fn orders(study: &Study) -> Option<u32> {
    crate::warnsdorff::order_count(&study.boards.first()?.board)
}

/// Where the rule fails, how often and how badly.
pub(super) fn findings(study: &Study, board: &Board, scores: &[Score]) -> Vec<String> {
    let sum = &study.boards[0];
    let (Some(possible), Some(finished), false) =
        (sum.starts_with_tour, sum.rule_finishes, scores.iter().any(|score| score.is_cut_short))
    else {
        return vec!["A ? marks what the time limit left unknown.".to_owned()];
    };
    let mut sentences = vec![match possible {
        0 => "No start asked for has a tour.".to_owned(),
        _ => format!(
            "Starts with a tour: {possible} of {}. The rule finishes from {finished}.",
            scores.len()
        ),
    }];
    let short = starts(scores, |score| score.rule < score.at_least);
    if !short.is_empty() {
        sentences
            .push(format!("It falls short of the longest path from {}.", board.some_names(&short)));
    }
    if scores.iter().any(|score| score.longest().is_none()) {
        sentences.push("A ? marks a longest path that is not proven.".to_owned());
    } else if scores.iter().all(|score| score.ties.is_some()) {
        sentences.extend(risks(board, scores));
        if let Some((worst, longest)) = worst_tie(study) {
            let (start, [worst, longest]) =
                (board.name(worst.start()), [worst, longest].map(|r| r.squares().len()));
            sentences.extend((worst < longest).then(|| {
                format!("At worst the rule stops after {worst} squares, from {start}, where {longest} are possible.")
            }));
        }
    }
    if let Some(trials) = sum.trials.filter(|trials| trials.runs() > 0) {
        let share = table::percent(trials.tours() as f64 / trials.runs() as f64);
        sentences.push(format!("Of the trials from starts with a tour, {share} finish."));
    }
    sentences
}

fn starts(scores: &[Score], test: impl Fn(&Score) -> bool) -> Vec<Square> {
    scores.iter().filter(|score| test(score)).map(|score| score.start).collect()
}

/// Where some way of breaking ties misses a tour, if any start has one.
fn risks(board: &Board, scores: &[Score]) -> Option<String> {
    let has_tour = |score: &Score| score.has_tour(board) == Some(true);
    let ties =
        scores.iter().filter(|score| has_tour(score)).filter_map(|score| score.ties.as_ref());
    let riskiest =
        ties.min_by(|one, other| one.success_chance().total_cmp(&other.success_chance()))?;
    let risky =
        starts(scores, |s| has_tour(s) && s.ties.as_ref().is_some_and(|t| t.tours() < t.paths()));
    let failing = |(succeeding, all): (u32, u32)| {
        format!(", and {} of the move orders", Grouped(all - succeeding))
    };
    Some(match risky.len() {
        0 => "No way of breaking ties misses a tour.".to_owned(),
        count => format!(
            "Some way of breaking ties misses a tour from {}. The risk is highest from {}, where {} of draws fail{}.",
            if count == board.square_count() {
                "every start".to_owned()
            } else {
                board.some_names(&risky)
            },
            board.name(riskiest.worst().start()),
            table::percent(1.0 - riskiest.success_chance()),
            riskiest.orders().map(failing).unwrap_or_default(),
        ),
    })
}
