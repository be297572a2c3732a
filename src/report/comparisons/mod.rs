//! The answer of `compare`.

mod findings;
mod pictures;

use std::io::{self, Write};

use serde_json::json;

use super::json::Names;
use super::records::{Records, Value};
use super::{Format, board_title, html, json, table};
use crate::board::{Board, Route};
use crate::solve::longest::small::Longest;
use crate::warnsdorff::{BoardScore, Comparison, Score, Study, Ties, Trials};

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

/// Writes a study as CSV, JSON or a picture, or else as a table. A study by start can also be a
/// page. That and its JSON show the paths that were kept.
pub fn comparisons(out: &mut dyn Write, format: Format, study: &Study) -> io::Result<()> {
    match (&study.starts, &study.boards[..]) {
        (Some(scores), [sum]) => by_start(out, format, study, &sum.board, scores),
        _ => by_board(out, format, study),
    }
}

fn by_start(
    out: &mut dyn Write,
    format: Format,
    study: &Study,
    board: &Board,
    scores: &[Score],
) -> io::Result<()> {
    let rows = scores.iter().map(|score| (start_row(board, score), score.trials));
    let records = || records(study, format, &[START_COLUMNS, TIE_COLUMNS].concat(), rows);
    match format {
        Format::Csv | Format::Tsv | Format::Xlsx => records().write(out, format),
        Format::Json => write_json(out, board, &study.paths, &records()),
        Format::Svg => pictures::starts(out, study, board, scores),
        Format::Html => html::comparisons(out, board, &study.paths),
        _ => {
            let is_small = board.require_exhaustive().is_ok();
            let shows_ties =
                is_small && scores.iter().any(|score| score.ties.is_some() || score.is_cut_short);
            let mut unwanted = vec!["row", "col"];
            unwanted.extend(TIE_COLUMNS.iter().map(|column| column.1).filter(|_| !shows_ties));
            unwanted.extend(findings::orders(study).is_none().then_some("orders"));
            table::heading(out, &rule_title(board))?;
            table::records(out, &records().without(&unwanted))?;
            let findings = findings::findings(study, board, scores).join(" ");
            [findings::legend(study, scores, shows_ties), findings].iter().try_for_each(|text| {
                writeln!(out)?;
                table::paragraph(out, text)
            })
        }
    }
}

fn by_board(out: &mut dyn Write, format: Format, study: &Study) -> io::Result<()> {
    let row = |sum: &BoardScore| {
        let name =
            if format == Format::Table { board_title(&sum.board) } else { sum.board.to_string() };
        let figures = [Some(sum.starts), sum.starts_with_tour, sum.rule_finishes, sum.worst_gap];
        ([Value::Text(name)].into_iter().chain(figures.map(number)).collect(), sum.trials)
    };
    let records = records(study, format, &BOARD_COLUMNS, study.boards.iter().map(row));
    match format {
        Format::Csv | Format::Tsv | Format::Xlsx => records.write(out, format),
        Format::Json => json::write_document(out, &json!({ "rows": json::rows(&records) })),
        Format::Svg => pictures::boards(out, study),
        _ => {
            table::heading(out, &format!("{}, {}", range_title(study), study.rule.describe()))?;
            table::records(out, &records)?;
            let mut legend =
                "The gap is how many squares the rule falls short of the longest path.".to_owned();
            if study.has_trials {
                legend += " `trials` are runs of the plain rule with fair ties, from the starts that \
                           have a tour, and `finished` those that are tours.";
            }
            writeln!(out)?;
            table::paragraph(out, &legend)
        }
    }
}

pub(super) fn rule_title(board: &Board) -> String {
    format!("Warnsdorff's rule on {}", board_title(board))
}

pub(super) fn longest_title(longest: &Longest) -> &'static str {
    if longest.is_proven() { "The longest path" } else { "The longest path found" }
}

fn range_title(study: &Study) -> String {
    match &study.boards[..] {
        [] => "Warnsdorff's rule".to_owned(),
        [only] => rule_title(&only.board),
        [first, .., last] => {
            format!("{} to {}", rule_title(&first.board), board_title(&last.board))
        }
    }
}

fn number(number: Option<usize>) -> Value {
    number.map(Value::Number).into()
}

/// The rows under `columns`, each with its trials if the study has any.
fn records(
    study: &Study,
    format: Format,
    columns: &[Column],
    rows: impl Iterator<Item = (Vec<Value>, Option<Trials>)>,
) -> Records {
    let more = if study.has_trials { TRIAL_COLUMNS.len() } else { 0 };
    let row = |(mut row, trials): (Vec<Value>, Option<Trials>)| {
        let figures = [Trials::runs, Trials::tours]
            .map(|figure| trials.map(|trials| figure(trials) as usize));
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
            Value::count(ties.paths()),
            Value::count(ties.tours()),
            Value::Number(ties.worst().squares().len()),
            Value::Number(ties.best_squares()),
            Value::Chance(ties.success_chance()),
            number(ties.orders().map(|(succeeding, _)| succeeding as usize)),
        ]
    });
    let lengths = [Some(score.rule), score.longest(), score.gap()].map(number);
    Value::place(board, score.start).into_iter().chain(lengths).chain(ties).collect()
}

fn proven(comparison: &Comparison) -> Option<&Route> {
    comparison.longest().is_proven().then(|| comparison.longest().route())
}

/// Writes each row with its paths, if all were kept.
fn write_json(
    out: &mut dyn Write,
    board: &Board,
    all: &[Comparison],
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
    let row = |(place, figures): (usize, serde_json::Value)| {
        let kept = all.get(place).filter(|_| all.len() == records.rows.len());
        let paths = [
            kept.map(Comparison::greedy),
            kept.and_then(proven),
            kept.and_then(Comparison::ties).map(Ties::worst),
        ];
        let [warnsdorff_path, longest_path, worst_path] =
            paths.map(|path| Some(Names(board, path?.squares())));
        Row { figures, warnsdorff_path, longest_path, worst_path }
    };
    let rows = json::rows(records).into_iter().enumerate().map(row).collect();
    json::write_document(out, &Document { board: board.to_string(), rows })
}

/// The start from which the plain rule can fall the furthest short: its worst path, and the longest.
fn worst_tie(study: &Study) -> Option<(&Route, &Route)> {
    let cases = study.paths.iter().rev().filter_map(|c| Some((c.ties()?.worst(), proven(c)?)));
    cases.max_by_key(|&(worst, longest)| longest.squares().len() - worst.squares().len())
}
