//! The answer of `compare`: its rows, what they show in sentences, and its pictures.

use std::io::{self, Write};

use serde_json::json;

use super::json::Names;
use super::records::{Records, Value};
use super::svg::{self, Panel, Series, Shade};
use super::title::{range_title, title, with_rule};
use super::{Format, Grouped, board_title, html, json, table};
use crate::board::{Board, Route, Square};
use crate::question::Question;
use crate::run::error::{Error, invalid};
use crate::warnsdorff::comparer::Comparer;
use crate::warnsdorff::comparison::{Comparison, Score};
use crate::warnsdorff::ties::order_count;

const SUBJECT: &str = "Warnsdorff's rule";

/// The most starts, times the squares of their board, in JSON and on a page. Each has whole paths.
const MOST_IN_JSON: usize = 1 << 24;
const MOST_ON_PAGE: usize = 1_000_000;

/// The largest rectangle that is drawn with a figure on each start.
const MOST_MAPPED: usize = 10_000;

/// Paler than any shade, so white: a start that has no tour is no failure of the rule's.
const NO_TOUR: f64 = -1.0;

/// A column's name in CSV and JSON, and its shorter one in the table.
type Column = (&'static str, &'static str);

const START_COLUMNS: [Column; 6] = [
    ("square", "start"),
    ("row", "row"),
    ("col", "col"),
    ("warnsdorff_squares", "rule"),
    ("longest_squares", "longest"),
    ("gap", "gap"),
];

const TIE_COLUMNS: [Column; 6] = [
    ("tie_paths", "paths"),
    ("tie_tours", "tours"),
    ("worst_squares", "worst"),
    ("best_squares", "best"),
    ("success_chance", "chance"),
    ("orders_succeeding", "orders"),
];

const BOARD_COLUMNS: [Column; 5] = [
    ("board", "board"),
    ("starts", "starts"),
    ("starts_with_tour", "with tour"),
    ("rule_finishes", "rule finishes"),
    ("worst_gap", "worst gap"),
];

const TRIAL_COLUMNS: [Column; 2] = [("trials", "trials"), ("trials_succeeding", "finished")];

/// The formats of [`comparisons`].
pub const COMPARISON_FORMATS: &[Format] = &[
    Format::Table,
    Format::Csv,
    Format::Tsv,
    Format::Xlsx,
    Format::Json,
    Format::Svg,
    Format::Html,
];

impl Comparer {
    /// Makes [`Self::by_start`] find all that `format` shows of `question`: every start's paths for
    /// JSON, and for a page also the moves that lost a tour. It refuses what would not fit.
    pub fn for_format(mut self, format: Format, question: &Question) -> Result<Self, Error> {
        let (squares, starts) = (question.board().square_count(), question.starts().count());
        match format {
            Format::Json if starts * squares > MOST_IN_JSON => Err(invalid!(
                "the paths from {starts} starts are too long to show: choose fewer with --start, or write csv"
            )),
            Format::Json => Ok(self.with_paths()),
            Format::Html => {
                html::require_size(question.board()).map_err(|error| invalid!("{error}"))?;
                let most = MOST_ON_PAGE / squares;
                if starts > most {
                    return Err(invalid!(
                        "a page compares from 1 to {most} starts of this board, not {starts}; the svg format takes all"
                    ));
                }
                self.seeks_fatal_moves = true;
                Ok(self.with_paths())
            }
            _ => Ok(self),
        }
    }
}

/// Writes one comparison by start, or any number by board. Only the first can be a page. That and
/// its JSON show what [`Comparer::for_format`] had it keep.
pub fn comparisons(out: &mut dyn Write, format: Format, all: &[Comparison]) -> io::Result<()> {
    match all {
        [only] if only.scores().is_some() => by_start(out, format, only),
        [] => Ok(()),
        _ => by_board(out, format, all),
    }
}

/// A line for each figure of a comparison that is not known, but for ties that are out of reach. If
/// it is whole, these are longest paths past 64 squares that do not meet their bound.
pub(crate) fn unknowns(comparison: &Comparison) -> Vec<String> {
    let (board, has_trials) = (comparison.board(), comparison.runs.is_some());
    let Some(scores) = comparison.scores() else {
        let is_known = comparison.starts_with_tour.and(comparison.worst_gap).is_some()
            && comparison.trials.is_some() == has_trials;
        let line = || format!("{}: some figures are not known", board_title(board));
        return Vec::from_iter((!is_known).then(line));
    };
    let mut lines = Vec::new();
    for score @ Score { at_least, at_most, .. } in scores {
        let start = board.name(score.start);
        if at_least < at_most {
            lines.push(format!(
                "{start}: the longest path has from {at_least} to {at_most} squares"
            ));
        }
        if score.was_stopped && score.ties.is_none() && board.require_exhaustive().is_ok() {
            lines.push(format!("{start}: the ties were not all followed"));
        }
        if has_trials && score.trials_succeeding.is_none() {
            lines.push(format!("{start}: the trials were not all run"));
        }
    }
    let (left, all) = (comparison.starts - scores.len(), comparison.starts);
    lines.extend((left > 0).then(|| format!("{left} of the {all} starts were not reached")));
    lines
}

fn scores(comparison: &Comparison) -> &[Score] {
    comparison.scores().unwrap_or_default()
}

fn by_start(out: &mut dyn Write, format: Format, comparison: &Comparison) -> io::Result<()> {
    let (board, scores) = (comparison.board(), scores(comparison));
    let trials = |score: &Score| Some([comparison.runs?.into(), score.trials_succeeding?]);
    let rows = scores.iter().map(|score| (start_row(board, score), trials(score)));
    let records = || records(comparison, format, &[START_COLUMNS, TIE_COLUMNS].concat(), rows);
    let title = with_rule(title(SUBJECT, &comparison.question), &comparison.rule);
    match format {
        Format::Csv | Format::Tsv | Format::Xlsx => records().write(out, format),
        Format::Json => write_json(out, board, scores, &records()),
        Format::Svg => draw_starts(out, comparison),
        Format::Html => html::comparison(out, &title, board, scores),
        _ => {
            let is_small = board.require_exhaustive().is_ok();
            let shows_ties =
                is_small && scores.iter().any(|score| score.ties.is_some() || score.was_stopped);
            let mut unwanted = vec!["row", "col"];
            unwanted.extend(TIE_COLUMNS.iter().map(|column| column.1).filter(|_| !shows_ties));
            unwanted.extend(order_count(board).is_none().then_some("orders"));
            table::heading(out, &title)?;
            table::records(out, &records().without(&unwanted))?;
            [legend(comparison, shows_ties), findings(comparison).join(" ")].iter().try_for_each(
                |text| {
                    writeln!(out)?;
                    table::paragraph(out, text)
                },
            )
        }
    }
}

fn by_board(out: &mut dyn Write, format: Format, all: &[Comparison]) -> io::Result<()> {
    let row = |sum: &Comparison| {
        let name = if format == Format::Table {
            board_title(sum.board())
        } else {
            sum.board().to_string()
        };
        let figures = [Some(sum.starts), sum.starts_with_tour, sum.rule_finishes, sum.worst_gap];
        ([Value::Text(name)].into_iter().chain(figures.map(number)).collect(), sum.trials)
    };
    let (first, last) = (&all[0], &all[all.len() - 1]);
    let records = records(first, format, &BOARD_COLUMNS, all.iter().map(row));
    let title = range_title(SUBJECT, &first.question, &last.question);
    match format {
        Format::Csv | Format::Tsv | Format::Xlsx => records.write(out, format),
        Format::Json => json::write_document(out, &json!({ "rows": json::rows(&records) })),
        Format::Svg => plot_boards(out, &with_rule(title, &first.rule), all),
        _ => {
            table::heading(out, &format!("{title}, {}", first.rule.describe()))?;
            table::records(out, &records)?;
            let mut legend =
                "The gap is how many squares the rule falls short of the longest path.".to_owned();
            if first.runs.is_some() {
                legend += " `trials` are runs of the plain rule with fair ties, from the starts that \
                           have a tour, and `finished` those that are tours.";
            }
            writeln!(out)?;
            table::paragraph(out, &legend)
        }
    }
}

fn number(number: Option<usize>) -> Value {
    number.map(Value::Number).into()
}

/// The rows under `columns`, each with its trials if the comparison has any.
fn records(
    comparison: &Comparison,
    format: Format,
    columns: &[Column],
    rows: impl Iterator<Item = (Vec<Value>, Option<[u64; 2]>)>,
) -> Records {
    let more = if comparison.runs.is_some() { TRIAL_COLUMNS.len() } else { 0 };
    let row = |(mut row, trials): (Vec<Value>, Option<[u64; 2]>)| {
        let figures = [0, 1].map(|place| trials.map(|trials| trials[place] as usize));
        row.extend(figures.map(number).into_iter().take(more));
        row
    };
    let name = |&(long, short): &Column| if format == Format::Table { short } else { long };
    Records {
        columns: columns.iter().chain(&TRIAL_COLUMNS[..more]).map(name).collect(),
        rows: rows.map(row).collect(),
    }
}

fn start_row(board: &Board, score: &Score) -> Vec<Value> {
    let ties = score.ties.as_ref().map_or([const { Value::Empty }; 6], |ties| {
        [
            Value::count(ties.paths),
            Value::count(ties.tours),
            Value::Number(ties.worst.squares().len()),
            Value::Number(ties.best.squares().len()),
            Value::Chance(ties.chance),
            number(ties.orders.map(|succeeding| succeeding as usize)),
        ]
    });
    let lengths = [Some(score.rule_squares), score.longest_squares(), score.gap()].map(number);
    Value::place(board, score.start).into_iter().chain(lengths).chain(ties).collect()
}

fn proven(score: &Score) -> Option<&Route> {
    score.longest_squares().and(score.routes()).map(|[_, longest]| longest)
}

/// Writes each row with its paths, if all were kept.
fn write_json<'a>(
    out: &mut dyn Write,
    board: &'a Board,
    scores: &'a [Score],
    records: &Records,
) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        figures: serde_json::Value,
        warnsdorff_path: Option<Names<'a>>,
        longest_path: Option<Names<'a>>,
        worst_path: Option<Names<'a>>,
    }
    #[derive(serde::Serialize)]
    struct Document<'a> {
        board: String,
        rows: Vec<Row<'a>>,
    }
    let are_kept = scores.iter().all(|score| score.routes.is_some());
    let row = |(figures, score): (_, &'a Score)| {
        let worst = score.ties.as_ref().map(|ties| &ties.worst);
        let paths = [score.routes().map(|[rule, _]| rule), proven(score), worst];
        let [warnsdorff_path, longest_path, worst_path] =
            paths.map(|path| Some(Names(board, path.filter(|_| are_kept)?.squares())));
        Row { figures, warnsdorff_path, longest_path, worst_path }
    };
    let rows = json::rows(records).into_iter().zip(scores).map(row).collect();
    json::write_document(out, &Document { board: board.to_string(), rows })
}

/// The start from which the plain rule can fall the furthest short: its worst path, and the
/// longest.
fn worst_tie(scores: &[Score]) -> Option<(&Route, &Route)> {
    let cases = scores.iter().rev().filter_map(|s| Some((&s.ties.as_ref()?.worst, proven(s)?)));
    cases.max_by_key(|&(worst, longest)| longest.squares().len() - worst.squares().len())
}

/// What the columns of one board's table mean.
fn legend(comparison: &Comparison, shows_ties: bool) -> String {
    let mut text = "Lengths are in squares.".to_owned();
    if shows_ties {
        text += " From `paths` on, the columns take every way to break the plain rule's ties: \
                 `chance` takes each as a fair draw";
        text += &match order_count(comparison.board()) {
            Some(all) => format!(
                ", and `orders` is how many of the {} move orders give a tour.",
                Grouped(all)
            ),
            None => ".".to_owned(),
        };
    }
    if scores(comparison).iter().any(|score| score.ties.is_none() && !score.was_stopped) {
        text += if shows_ties { " From some starts the ties" } else { " The rule's ties" };
        text += " are too many to follow.";
    }
    if comparison.runs.is_some() {
        text += " `trials` are runs of the plain rule with fair ties, and `finished` those that are tours.";
    }
    text
}

/// Where the rule fails, how often and how badly.
fn findings(comparison: &Comparison) -> Vec<String> {
    let (board, scores) = (comparison.board(), scores(comparison));
    let (Some(possible), Some(finished), true) =
        (comparison.starts_with_tour, comparison.rule_finishes, comparison.is_whole())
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
    let short = starts(scores, |score| score.rule_squares < score.at_least);
    if !short.is_empty() {
        sentences
            .push(format!("It falls short of the longest path from {}.", board.some_names(&short)));
    }
    if scores.iter().any(|score| score.longest_squares().is_none()) {
        sentences.push("A ? marks a longest path that is not proven.".to_owned());
    } else if scores.iter().all(|score| score.ties.is_some()) {
        sentences.extend(risks(board, scores));
        if let Some((worst, longest)) = worst_tie(scores) {
            let (start, [worst, longest]) =
                (board.name(worst.start()), [worst, longest].map(|r| r.squares().len()));
            sentences.extend((worst < longest).then(|| {
                format!("At worst the rule stops after {worst} squares, from {start}, where {longest} are possible.")
            }));
        }
    }
    if let Some([runs @ (1..), tours]) = comparison.trials {
        let share = table::percent(tours as f64 / runs as f64);
        sentences.push(format!("Of the trials from starts with a tour, {share} finish."));
    }
    sentences
}

fn starts(scores: &[Score], test: impl Fn(&Score) -> bool) -> Vec<Square> {
    scores.iter().filter(|score| test(score)).map(|score| score.start).collect()
}

/// Where some way of breaking ties misses a tour, if any start has one.
fn risks(board: &Board, scores: &[Score]) -> Option<String> {
    let has_tour = |score: &Score| score.has_tour == Some(true);
    let ties =
        scores.iter().filter(|score| has_tour(score)).filter_map(|score| score.ties.as_ref());
    let riskiest = ties.min_by(|one, other| one.chance.total_cmp(&other.chance))?;
    let risky =
        starts(scores, |s| has_tour(s) && s.ties.as_ref().is_some_and(|t| t.tours < t.paths));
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
            board.name(riskiest.worst.start()),
            table::percent(1.0 - riskiest.chance),
            riskiest.orders.zip(order_count(board)).map(failing).unwrap_or_default(),
        ),
    })
}

/// How far the rule gets from each start, its chances, and its worst path beside the longest.
fn draw_starts(out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    let (board, scores) = (comparison.board(), scores(comparison));
    let (mut panels, is_plain) = (Vec::new(), comparison.rule.is_plain());
    let shortfall = |score: &Score| score.at_least - score.rule_squares;
    let title = title(SUBJECT, &comparison.question);
    if board.area() <= MOST_MAPPED {
        let reached =
            |score: &Score| Some((score.rule_squares.to_string(), shortfall(score) as f64));
        let caption = format!("Squares reached, {}", comparison.rule.describe());
        panels.extend(map(board, scores, reached).map(|map| map.titled(&title, &caption)));
        let chance = |score: &Score| {
            let drawn =
                || Some(score.trials_succeeding? as f64 / f64::from(comparison.runs?.max(1)));
            let chance =
                score.ties.as_ref().map(|ties| ties.chance).filter(|_| is_plain).or_else(drawn)?;
            Some((table::percent(chance), 1.0 - chance))
        };
        let caption = "The chance of a tour, with ties drawn fairly";
        panels.extend(map(board, scores, chance).map(|map| map.titled("The plain rule", caption)));
    }
    let kept = scores.iter().rev().filter_map(|score| Some((score, score.routes()?)));
    // Without the maps, the first path has to say what was asked.
    let own_title = match board.area() {
        ..=MOST_MAPPED => "The rule from its worst start".to_owned(),
        _ => with_rule(title, &comparison.rule) + ", at its worst",
    };
    let mut draw = |route: &Route, title: &str| {
        let caption =
            format!("{} squares from {}", route.squares().len(), board.name(route.start()));
        panels.push(svg::route(board, route.into(), room(board)).titled(title, &caption));
    };
    if let Some((worst, longest)) = worst_tie(scores).filter(|_| is_plain) {
        draw(worst, "The rule at its worst");
        draw(longest, "The longest path");
    } else if let Some((score, [rule, longest])) = kept.max_by_key(|(score, _)| shortfall(score)) {
        draw(rule, &own_title);
        draw(longest, html::longest_title(score));
    }
    svg::write(out, &panels)
}

/// Two small boards stand side by side.
fn room(board: &Board) -> f64 {
    if board.rows().max(board.cols()) <= 9 { svg::HALF } else { svg::WHOLE }
}

/// Each start's figure, shaded by how bad it is, unless no start has one.
fn map(
    board: &Board,
    scores: &[Score],
    figure: impl Fn(&Score) -> Option<(String, f64)>,
) -> Option<Panel> {
    let figures: Vec<(&Score, (String, f64))> =
        scores.iter().filter_map(|s| Some((s, figure(s)?))).collect();
    let lacks_tour = |score: &Score| score.has_tour == Some(false);
    let shaded = figures.iter().filter(|(score, _)| !lacks_tour(score));
    let worst = shaded.map(|(_, (_, badness))| *badness).fold(f64::MIN_POSITIVE, f64::max);
    let shade = |(score, (text, badness)): (&Score, (String, f64))| match lacks_tour(score) {
        true => (score.start, Shade { depth: NO_TOUR, lines: vec![text, "no tour".to_owned()] }),
        false => (score.start, Shade { depth: badness / worst, lines: vec![text] }),
    };
    (!figures.is_empty())
        .then(|| svg::heat_map(board, &figures.into_iter().map(shade).collect(), room(board)))
}

/// The rate of success against the size of the board.
fn plot_boards(out: &mut dyn Write, title: &str, all: &[Comparison]) -> io::Result<()> {
    let (first, boards) = (&all[0], || all.iter().map(Comparison::board));
    let (across, size): (&str, fn(&Board) -> u16) =
        if boards().all(|board| board.rows() == board.cols()) {
            ("side", Board::rows)
        } else if boards().all(|board| board.rows() == first.board().rows()) {
            ("columns", Board::cols)
        } else {
            ("rows", Board::rows)
        };
    let series = |name: String, rate: fn(&Comparison) -> Option<[u64; 2]>| {
        let point = |sum: &Comparison| {
            let [whole, part] = rate(sum).filter(|&[whole, _]| whole > 0)?;
            Some((size(sum.board()), 100.0 * part as f64 / whole as f64))
        };
        Series { name, points: all.iter().filter_map(point).collect() }
    };
    let mut lines = Vec::new();
    if first.runs.is_some() {
        lines.push(series("trials, with fair ties".to_owned(), |sum| sum.trials));
    }
    // From one start the rule finishes or it does not, which is no rate.
    if first.runs.is_none() || all.iter().any(|sum| sum.starts > 1) {
        let name = format!("starts, {}", first.rule.describe());
        lines.push(series(name, |sum| {
            Some([sum.starts_with_tour? as u64, sum.rule_finishes? as u64])
        }));
    }
    let plot = svg::plot(&lines, across, |percent| format!("{percent}%"));
    svg::write(out, &[plot.titled(title, "How often it finishes, where there is a tour")])
}
