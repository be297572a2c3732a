//! Pictures of a comparison.

use std::io::{self, Write};

use super::{longest_title, range_title, rule_title, worst_tie};
use crate::board::{Board, Route};
use crate::report::svg::{self, Panel, Series, Shade};
use crate::report::table;
use crate::warnsdorff::{BoardScore, Rule, Score, Study};

/// The largest rectangle that is drawn with a figure on each start.
const MOST_MAPPED: usize = 10_000;

/// Paler than any shade, so white: a start that has no tour is no failure of the rule's.
const NO_TOUR: f64 = -1.0;

/// How far the rule gets from each start, its chances, and its worst path beside the longest.
pub(super) fn starts(
    out: &mut dyn Write,
    study: &Study,
    board: &Board,
    scores: &[Score],
) -> io::Result<()> {
    let (mut panels, is_plain) = (Vec::new(), study.rule == Rule::new());
    if board.area() <= MOST_MAPPED {
        let reached =
            |score: &Score| Some((score.rule.to_string(), (score.at_least - score.rule) as f64));
        let caption = format!("Squares reached, {}", study.rule.describe());
        panels.extend(
            map(board, scores, reached).map(|map| map.titled(&rule_title(board), &caption)),
        );
        let chance = |score: &Score| {
            let drawn =
                score.trials.map(|trials| trials.tours() as f64 / trials.runs().max(1) as f64);
            let chance = score
                .ties
                .as_ref()
                .filter(|_| is_plain)
                .map(|ties| ties.success_chance())
                .or(drawn)?;
            Some((table::percent(chance), 1.0 - chance))
        };
        let caption = "The chance of a tour, with ties drawn fairly";
        panels.extend(map(board, scores, chance).map(|map| map.titled("The plain rule", caption)));
    }
    let own = study.paths.iter().rev().max_by_key(|path| path.score().at_least - path.score().rule);
    let mut draw = |route: &Route, title: &str| {
        let caption =
            format!("{} squares from {}", route.squares().len(), board.name(route.start()));
        panels.push(svg::route(board, route.squares(), None, None).titled(title, &caption));
    };
    if let Some((worst, longest)) = worst_tie(study).filter(|_| is_plain) {
        draw(worst, "The rule at its worst");
        draw(longest, "The longest path");
    } else if let Some(own) = own {
        draw(own.greedy(), "The rule from its worst start");
        draw(own.longest().route(), longest_title(own.longest()));
    }
    svg::write(out, &panels)
}

/// Each start's figure, shaded by how bad it is, unless no start has one.
fn map(
    board: &Board,
    scores: &[Score],
    figure: impl Fn(&Score) -> Option<(String, f64)>,
) -> Option<Panel> {
    let figures: Vec<(&Score, (String, f64))> =
        scores.iter().filter_map(|s| Some((s, figure(s)?))).collect();
    let lacks_tour = |score: &Score| score.has_tour(board) == Some(false);
    let shaded = figures.iter().filter(|(score, _)| !lacks_tour(score));
    let worst = shaded.map(|(_, (_, badness))| *badness).fold(f64::MIN_POSITIVE, f64::max);
    let shade = |(score, (text, badness)): (&Score, (String, f64))| match lacks_tour(score) {
        true => (score.start, Shade { depth: NO_TOUR, lines: vec![text, "no tour".to_owned()] }),
        false => (score.start, Shade { depth: badness / worst, lines: vec![text] }),
    };
    (!figures.is_empty()).then(|| svg::heat_map(board, &figures.into_iter().map(shade).collect()))
}

/// The rate of success against the size of the board.
pub(super) fn boards(out: &mut dyn Write, study: &Study) -> io::Result<()> {
    let all = || study.boards.iter().map(|sum| &sum.board);
    let (across, size): (&str, fn(&Board) -> u16) =
        if all().all(|board| board.rows() == board.cols()) {
            ("side", Board::rows)
        } else if all().all(|board| board.rows() == study.boards[0].board.rows()) {
            ("columns", Board::cols)
        } else {
            ("rows", Board::rows)
        };
    let series = |name: String, rate: fn(&BoardScore) -> Option<[u64; 2]>| {
        let point = |sum: &BoardScore| {
            let [part, whole] = rate(sum).filter(|&[_, whole]| whole > 0)?;
            Some((size(&sum.board), 100.0 * part as f64 / whole as f64))
        };
        Series { name, points: study.boards.iter().filter_map(point).collect() }
    };
    let mut lines = Vec::new();
    if study.has_trials {
        let name = "trials, with fair ties".to_owned();
        lines.push(series(name, |sum| sum.trials.map(|trials| [trials.tours(), trials.runs()])));
    }
    // From one start the rule finishes or it does not, which is no rate.
    if !study.has_trials || study.boards.iter().any(|sum| sum.starts > 1) {
        let name = format!("starts, {}", study.rule.describe());
        lines.push(series(name, |sum| {
            Some([sum.rule_finishes? as u64, sum.starts_with_tour? as u64])
        }));
    }
    let plot = svg::plot(&lines, across, |percent| format!("{percent}%"));
    svg::write(
        out,
        &[plot.titled(&range_title(study), "How often it finishes, where there is a tour")],
    )
}
