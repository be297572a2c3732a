//! The answer of `count` and `merge`.

use std::io::{self, Write};

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::json;

use super::json::Names;
use super::records::{Records, Value};
use super::svg::{self, Shade};
use super::table::{self, FAINT, STRONG};
use super::{Format, Grouped, board_title, csv, json};
use crate::board::Square;
use crate::count::By;
use crate::question::{Kind, Question};

pub(super) use crate::count::Counts;
use crate::count::Tours;

/// Writes a count with these rows: as a table, CSV or JSON, or as an SVG of its starts.
pub fn counts(out: &mut dyn Write, format: Format, counts: &Counts, by: By) -> io::Result<()> {
    match format {
        Format::Csv => csv::write(out, &records(counts, by)),
        Format::Json => write_json(out, counts, by),
        Format::Svg => write_svg(out, counts),
        _ => write_table(out, counts, by),
    }
}

/// One of the numbers that a count gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Figure {
    Open,
    Closed,
    Total,
    Cycles,
}

impl Figure {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Closed => "closed",
            Self::Total => "total",
            Self::Cycles => "cycles",
        }
    }

    fn title(self, question: &Question) -> String {
        let which = match self {
            Self::Open => "Open",
            Self::Closed | Self::Cycles => "Closed",
            Self::Total => "All",
        };
        format!("{which} tours from each start on {}", subject(question))
    }

    fn meaning(self, counts: &Counts) -> String {
        let noun = counts.question().board().piece().noun();
        let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
        match self {
            Self::Open => format!("do not end {article} {noun}'s move from their start"),
            Self::Closed => format!("end {article} {noun}'s move from their start"),
            Self::Total if counts.is_distinct() => "one of each class of like tours".to_owned(),
            Self::Total => "a tour and its reverse count as two".to_owned(),
            Self::Cycles => "closed tours, without a start or a direction".to_owned(),
        }
    }
}

/// Open, closed and total: those that a question of this kind has.
pub(super) fn figures(tours: &Tours) -> Vec<(Figure, BigUint)> {
    let (open, closed) = (tours.open().cloned(), tours.closed().cloned());
    let total = (open.is_some() && closed.is_some()).then(|| tours.total().clone());
    let all = [(Figure::Open, open), (Figure::Closed, closed), (Figure::Total, total)];
    all.into_iter().filter_map(|(figure, count)| Some((figure, count?))).collect()
}

fn names(counts: &Counts) -> impl Iterator<Item = &'static str> {
    figures(counts.tours()).into_iter().map(|(figure, _)| figure.name())
}

fn values(tours: &Tours) -> impl Iterator<Item = Value> {
    figures(tours).into_iter().map(|(_, count)| Value::Count(count))
}

fn records(counts: &Counts, by: By) -> Records {
    let board = counts.question().board();
    match by {
        By::Start => {
            let row = |(start, tours)| {
                Value::place(board, start).into_iter().chain(values(tours)).collect()
            };
            let columns = ["square", "row", "col"].into_iter().chain(names(counts)).collect();
            Records { columns, rows: counts.by_start().map(row).collect() }
        }
        By::Ends => {
            let row = |(start, end, tours): (_, _, &BigUint)| {
                vec![
                    Value::name(board, start),
                    Value::name(board, end),
                    Value::Count(tours.clone()),
                ]
            };
            let rows = counts.by_ends().into_iter().flatten().map(row).collect();
            Records { columns: vec!["start", "end", "tours"], rows }
        }
        By::Board => board_records(counts),
    }
}

pub(super) fn board_records(counts: &Counts) -> Records {
    let (question, cycles) = (counts.question(), counts.cycles().cloned().map(Value::Count).into());
    let row = [Value::Text(question.board().to_string())].into_iter().chain(values(counts.tours()));
    let columns = ["board"].into_iter().chain(names(counts)).chain(["cycles"]).collect();
    let records = Records { columns, rows: vec![row.chain([cycles]).collect()] };
    records.without(if question.kind() == Kind::Open { &["cycles"] } else { &[] })
}

fn write_json(out: &mut dyn Write, counts: &Counts, by: By) -> io::Result<()> {
    let (question, board) = (counts.question(), counts.question().board());
    let document = json!({
        "board": board.to_string(),
        "played": question.played().map(|played| Names(board, played.squares())),
        "end": question.end().map(|end| board.name(end).to_string()),
        "rows": json::rows(&records(counts, by)),
        "totals": json::rows(&board_records(counts).without(&["board"]))[0],
    });
    json::write_document(out, &document)
}

/// `6x6, after 3 moves, ending on a1`
pub(super) fn subject(question: &Question) -> String {
    let board = question.board();
    let played = question.played().map(|played| match played.squares().len() - 1 {
        1 => ", after 1 move".to_owned(),
        moves => format!(", after {moves} moves"),
    });
    let end = question.end().map(|end| format!(", ending on {}", board.name(end)));
    let clues = question.clues().map(|_| ", that fit the clues".to_owned());
    [Some(board_title(board)), played, end, clues].into_iter().flatten().collect()
}

/// What is counted, to begin a heading.
pub(super) fn noun(counts: &Counts) -> &'static str {
    if counts.is_distinct() { "Distinct tours" } else { "Tours" }
}

fn write_table(out: &mut dyn Write, counts: &Counts, by: By) -> io::Result<()> {
    let question = counts.question();
    if by == By::Start && !question.has_chosen_starts() {
        for (index, (figure, _)) in figures(counts.tours()).into_iter().enumerate() {
            let of = |(start, tours)| (start, figures(tours).swap_remove(index).1);
            table::heading(out, &figure.title(question))?;
            table::board_of_counts(out, question.board(), &counts.by_start().map(of).collect())?;
            writeln!(out)?;
        }
    } else {
        table::heading(out, &format!("{} on {}", noun(counts), subject(question)))?;
        if by != By::Board {
            table::records(out, &records(counts, by).without(&["row", "col"]))?;
            writeln!(out)?;
        }
    }
    write_totals(out, counts)
}

/// Each figure with its meaning: beside it, or if there is no room, above it.
fn write_totals(out: &mut dyn Write, counts: &Counts) -> io::Result<()> {
    let cycles = counts.cycles().cloned().map(|cycles| (Figure::Cycles, cycles));
    let width = Grouped(counts.tours().total()).to_string().len();
    let beside = Figure::Open.meaning(counts).len().max(Figure::Cycles.meaning(counts).len()) + 10;
    for (figure, count) in figures(counts.tours()).into_iter().chain(cycles) {
        let (name, meaning, count) =
            (figure.name(), figure.meaning(counts), Grouped(count).to_string());
        if width + beside <= table::WIDTH {
            writeln!(
                out,
                "{STRONG}{count:>width$}{STRONG:#}  {name:<6}  {FAINT}{meaning}{FAINT:#}"
            )?;
        } else {
            writeln!(out, "{name:<6}  {FAINT}{meaning}{FAINT:#}")?;
            table::long_number(out, &format!("{count:>0$}", width.min(table::WIDTH - 4)))?;
        }
    }
    Ok(())
}

fn write_svg(out: &mut dyn Write, counts: &Counts) -> io::Result<()> {
    /// A figure longer than this is rounded.
    const ROOM: usize = 15;
    let most =
        counts.by_start().map(|(_, tours)| tours.total().clone()).fold(1_u8.into(), BigUint::max);
    let shade = |(start, tours): (Square, &Tours)| {
        let total = tours.total().clone();
        let mut lines = vec![table::figure(&total, ROOM)];
        if let [_, (_, closed), _] = &figures(tours)[..]
            && closed.bits() > 0
        {
            lines.push(format!("{} closed", table::figure(closed, ROOM)));
        }
        (
            start,
            Shade {
                depth: ((total << 32_u8) / &most).to_f64().unwrap_or(0.0) / 2_f64.powi(32),
                lines,
            },
        )
    };
    let Some((figure, total)) = figures(counts.tours()).pop() else { return Ok(()) };
    let caption = format!(
        "{} in all. A closed tour ends a move from its start.",
        table::figure(&total, 2 * ROOM)
    );
    let map = svg::heat_map(counts.question().board(), &counts.by_start().map(shade).collect());
    svg::write(out, &[map.titled(&figure.title(counts.question()), &caption)])
}
